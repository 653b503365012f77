package io.berth.runner.cgroups;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.berth.api.v1.Enforcement;
import io.berth.runner.wire.Limits;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What tests need to know of this machine's cgroups. */
public final class RealCgroups {
    private RealCgroups() {}

    public static NodeCgroups assumeWritable(Path owner) {
        List<String> remarks = new ArrayList<>();
        NodeCgroups cgroups = NodeCgroups.prepare(owner, remarks::add);
        Enforcement enforcement = cgroups.enforcement(Enforcement.getDefaultInstance());
        assumeTrue(
                !enforcement.getCpu().isEmpty() && !enforcement.getMemory().isEmpty(),
                "the CPU and memory controllers cannot be used here: " + remarks);
        return cgroups;
    }

    public static boolean keepPeaks(Path owner) {
        AttemptCgroup trial = assumeWritable(owner).create("trial", Limits.getDefaultInstance());
        boolean kept = trial.usage().peakBytes().isPresent();
        trial.remove();
        return kept;
    }

    public static List<String> cpuCaps(Path cgroup) {
        return contents(cgroup, "cpu.max", "cpu.cfs_quota_us");
    }

    /** In CPUs. */
    public static List<Double> weights(Path cgroup) {
        return Stream.concat(
                        contents(cgroup, "cpu.weight").stream().map(weight -> Long.parseLong(weight) / 20.0),
                        contents(cgroup, "cpu.shares").stream().map(shares -> Long.parseLong(shares) / 1024.0))
                .toList();
    }

    private static List<String> contents(Path cgroup, String... files) {
        return Stream.of(files)
                .map(Cgroup.inspect(cgroup)::read)
                .filter(text -> !text.isEmpty())
                .toList();
    }
}
