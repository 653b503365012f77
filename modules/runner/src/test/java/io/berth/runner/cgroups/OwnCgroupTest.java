package io.berth.runner.cgroups;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OwnCgroupTest {
    private static final String UNIFIED =
            "30 24 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n";

    @Test
    void version2HasOneHierarchy() {
        assertThat(directories(
                        "0::/system.slice/run-r1\\x2d.scope\n", "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n" + UNIFIED))
                .containsExactly("/sys/fs/cgroup/system.slice/run-r1\\x2d.scope");
    }

    @Test
    void controllersThatAreMountedTogetherCountOnceAndOthersNotAtAll() {
        String cgroups = "5:freezer:/a\n4:cpuset:/a\n3:cpu,cpuacct:/b\n2:memory:/c:d\n1:name=systemd:/e\n0::/f\n";
        String mounts = mount("/", "/cg/freezer", "freezer")
                + mount("/", "/cg/cpuset", "cpuset")
                + mount("/", "/cg/cpu,cpuacct", "cpu,cpuacct")
                + mount("/", "/cg/the\\040memory", "memory");

        assertThat(directories(cgroups, mounts)).containsExactly("/cg/the memory/c:d", "/cg/cpu,cpuacct/b");
    }

    @Test
    void aContainerMayHaveOnlyItsOwnPartMounted() {
        assertThat(directories("2:memory:/docker/abc\n", mount("/docker/abc", "/cg/memory", "memory")))
                .containsExactly("/cg/memory");
        assertThat(directories("2:memory:/docker/abcdef\n", mount("/docker/abc", "/cg/memory", "memory")))
                .isEmpty();
    }

    @Test
    void aCgroupOutsideTheNamespaceOrWithANameThatTheLocaleMayLackIsNotUsed() {
        assertThat(directories("0::/../../other\n", UNIFIED)).isEmpty();
        assertThat(directories("0::/caf\u00e9\n", UNIFIED)).isEmpty();
        assertThat(directories("", "")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/slurm/uid_1000/job_7/step_batch/task_0",
                "/slurm_node1/uid_0/job_7",
                "/system.slice/slurmstepd.scope/job_7/step_batch/user/task_0",
                "/system.slice/node1_slurmstepd.scope/job_7",
                "/pbs_jobs.service/jobid/7.server",
                "/torque/7.server"
            })
    void nothingIsMadeInABatchSystemsCgroup(String path, @TempDir Path directory) {
        List<String> remarks = new ArrayList<>();

        assertThat(NodeCgroups.prepare(List.of(new OwnCgroup(path, directory)), directory, remarks::add))
                .isSameAs(NodeCgroups.NONE);
        assertThat(remarks).singleElement().asString().contains("batch system");
    }

    private static String mount(String top, String point, String controllers) {
        return "40 36 0:36 " + top + " " + point + " rw,relatime master:9 - cgroup cgroup rw," + controllers + "\n";
    }

    private static List<String> directories(String cgroups, String mounts) {
        return OwnCgroup.parse(cgroups, mounts).stream()
                .map(own -> own.directory().toString())
                .toList();
    }
}
