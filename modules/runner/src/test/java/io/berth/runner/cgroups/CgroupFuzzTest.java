package io.berth.runner.cgroups;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.testing.Damage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class CgroupFuzzTest {
    @Property(seed = "1", tries = 500)
    void anyFileGivesNumbersThatAreNotNegative(@ForAll("files") byte[] content) throws IOException {
        Path directory = Files.createTempDirectory("cgroup");
        Path file = Files.write(directory.resolve(Cgroup.PROCESSES), content);
        Cgroup cgroup = new Cgroup(directory, Set.of());

        assertThat(cgroup.ownProcesses()).allMatch(pid -> pid >= 0);
        assertThat(cgroup.number(Cgroup.PROCESSES).orElse(0)).isNotNegative();
        assertThat(cgroup.counters(Cgroup.PROCESSES).get("anon")).isNotNegative();
        Files.delete(file);
        Files.delete(directory);
    }

    @Property(seed = "1")
    void noMountOrPathLeadsAboveItsHierarchy(@ForAll("cgroups") String cgroups, @ForAll("mounts") String mounts) {
        String goodMount = "30 24 0:26 / /cg rw - cgroup2 cgroup2 rw\n";
        assertThat(OwnCgroup.parse(cgroups, goodMount))
                .allMatch(own -> own.directory().normalize().startsWith("/cg"));
        assertThat(OwnCgroup.parse("0::/a/b\n", mounts))
                .allMatch(own -> own.path().equals("/a/b"));
    }

    @Provide
    Arbitrary<byte[]> files() {
        return Damage.toBytes("4096\n", "12\n34\n", "anon 4096\nfile 1\n");
    }

    @Provide
    Arbitrary<String> cgroups() {
        return Damage.toText("0::/a/../b\n");
    }

    @Provide
    Arbitrary<String> mounts() {
        return Damage.toText("30 24 0:26 /a /sys/fs/c\\040g rw - cgroup2 cgroup2 rw\n");
    }
}
