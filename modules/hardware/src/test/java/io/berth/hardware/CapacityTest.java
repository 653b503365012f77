package io.berth.hardware;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.config.Home;
import io.berth.config.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CapacityTest {
    private static final long GIB = 1L << 30;

    private TestPlatform machine;

    @BeforeEach
    void prepare(@TempDir Path root) {
        machine = new TestPlatform(root);
    }

    @Test
    void withoutLimitsItIsTheWholeMachine() throws IOException {
        assertThat(capacity(Map.of())).isEqualTo(new Capacity(64, "", 262144, ""));

        inCgroupV2("/");
        machine.file("sys/fs/cgroup/cpu.max", "max 100000\n");
        machine.file("sys/fs/cgroup/memory.max", "max\n");
        machine.file("proc/self/status", "Cpus_allowed_list:\t0-255\n");
        assertThat(capacity(Map.of())).isEqualTo(new Capacity(64, "", 262144, ""));
    }

    @Test
    void batchJobHasItsCpusAndTheTightestLimitAboveIt() throws IOException {
        inCgroupV2("/slurm/job_7/step_0/task_0");
        machine.file("proc/self/status", "Cpus_allowed:\tff\nCpus_allowed_list:\t4-7,36,38\n");
        machine.file("sys/fs/cgroup/slurm/memory.max", 200 * GIB + "\n");
        machine.file("sys/fs/cgroup/slurm/job_7/memory.max", 8 * GIB + "\n");
        machine.file("sys/fs/cgroup/slurm/job_7/memory.current", 7 * GIB + "\n");
        machine.file(
                "sys/fs/cgroup/slurm/job_7/memory.stat", "anon 1\ninactive_file " + 3 * GIB + "\nactive_file " + GIB);
        machine.file("sys/fs/cgroup/slurm/job_7/step_0/task_0/memory.max", "max\n");

        assertThat(capacity(Map.of()))
                .isEqualTo(new Capacity(
                        6, "the CPU affinity allows this much of 64", 8192, "a cgroup allows this much of 256 GiB"));
        assertThat(limits().availableMemoryMb()).hasValue(5120);
        assertThat(capacity(Map.of("BERTH_CPUS", "10", "BERTH_MEMORY", "1G")))
                .isEqualTo(new Capacity(10, "as configured", 1024, "as configured"));
    }

    @Test
    void containerOnV1SeesOnlyItsOwnPartOfEachHierarchy() throws IOException {
        machine.file("proc/self/cgroup", "5:cpuset:/docker/a\n4:memory:/docker/a\n3:cpu,cpuacct:/docker/a\n");
        machine.file("proc/self/mountinfo", """
                1 0 0:1 /docker/a /sys/fs/cgroup/cpu,cpuacct ro master:9 - cgroup cgroup rw,cpu,cpuacct
                2 0 0:2 /docker/a /sys/fs/cgroup/memory ro - cgroup cgroup rw,memory
                """);
        machine.file("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "250000\n");
        machine.file("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
        machine.file("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
        assertThat(capacity(Map.of())).isEqualTo(new Capacity(2.5, "a cgroup allows this much of 64", 262144, ""));

        machine.file("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
        machine.file("sys/fs/cgroup/memory/memory.limit_in_bytes", GIB + "\n");
        assertThat(capacity(Map.of()))
                .extracting(Capacity::cpus, Capacity::memoryMb)
                .containsExactly(64.0, 1024);
    }

    @Test
    void lessThanOneCpuStillRunsAnOrdinaryJob() throws IOException {
        inCgroupV2("/");
        machine.file("sys/fs/cgroup/cpu.max", "50000 100000\n");

        assertThat(capacity(Map.of()).cpus()).isEqualTo(1);
    }

    private void inCgroupV2(String path) throws IOException {
        machine.file("proc/self/cgroup", "0::" + path + "\n");
        machine.file("proc/self/mountinfo", "1 0 0:1 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw,nsdelegate\n");
    }

    private Capacity capacity(Map<String, String> variables) {
        Settings settings = Settings.load(Home.at(machine.root()), Optional.empty(), variables)
                .settings();
        return Capacity.of(settings, 64, 262144, limits());
    }

    private ContainerLimits limits() {
        return new ContainerLimits(machine.as("linux"));
    }
}
