package io.berth.hardware;

import static io.berth.testing.Guard.promptly;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.testing.Damage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeProperty;

/** Sandboxes imitate these files, some of them badly, and a node must start all the same. */
@PropertyDefaults(tries = 300, shrinking = ShrinkingMode.OFF)
class CgroupsFuzzTest {
    private static final List<String> FILES = List.of(
            "proc/self/cgroup",
            "proc/self/mountinfo",
            "proc/self/status",
            "c/job/cpu.max",
            "c/job/memory.max",
            "c/job/memory.current",
            "c/job/memory.stat");

    private TestPlatform machine;

    @BeforeProperty
    void prepare() throws IOException {
        machine = new TestPlatform(Files.createTempDirectory("berth-cgroups"));
    }

    @AfterProperty
    void remove() throws IOException {
        try (Stream<Path> files = Files.walk(machine.root())) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }

    /** The files' contents, with | between. */
    @Provide
    Arbitrary<String> contents() {
        String rest =
                "|Cpus_allowed_list:\t4-7,36|250000 100000|8589934592|1073741824|active_file 4096\ninactive_file 8192\n";
        return Damage.toText(
                "0::/job/step|1 0 0:1 / /c rw shared:4 - cgroup2 cgroup2 rw\n" + rest,
                "3:cpu,memory:/a/job|1 0 0:1 /a /c ro - cgroup cgroup rw,cpu,memory\n" + rest);
    }

    @Property(seed = "1")
    void limitsAreSaneOrAbsent(@ForAll("contents") String contents) throws IOException {
        String[] parts = contents.split("\\|", -1);
        for (int at = 0; at < FILES.size(); at++) {
            machine.file(FILES.get(at), at < parts.length ? parts[at] : "");
        }

        promptly(() -> {
            ContainerLimits limits = new ContainerLimits(machine.as("linux"));
            assertThat(limits.affinity().orElse(1)).isPositive();
            assertThat(limits.cpuQuota().orElse(1)).isFinite().isNotNegative();
            assertThat(limits.availableMemoryMb().orElse(0))
                    .isBetween(0L, limits.memoryMb().orElse(0));
        });
    }
}
