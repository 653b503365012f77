package io.berth.runner.linux;

import io.berth.runner.os.KernelFiles;
import java.util.Collection;
import java.util.LongSummaryStatistics;
import java.util.OptionalLong;

/** Measures an attempt from /proc, where no cgroup does. What happens between two looks is missed. */
final class TreeMeter {
    /** Telling shared pages apart walks the page tables, which for a large job takes seconds. */
    private static final int REST_FOR_EACH_WALK = 50;

    private static final long KIBIBYTE = 1024;

    private OptionalLong reapedCpuMillis = OptionalLong.empty();
    private long mostBytes;
    private long nextWalkNanos = System.nanoTime();

    /** The supervisor has collected one of the attempt's processes, with the time of all that this one had collected. */
    void onReaped(long cpuMillis) {
        reapedCpuMillis = OptionalLong.of(reapedCpuMillis.orElse(0) + cpuMillis);
    }

    OptionalLong cpuMillis(Collection<ProcessStat> members) {
        return members.isEmpty()
                ? reapedCpuMillis
                : OptionalLong.of(reapedCpuMillis.orElse(0)
                        + members.stream().mapToLong(ProcessStat::cpuTicks).sum() * ProcFs.TICK_MILLIS);
    }

    /** It errs low, since a job is ended by it, and is exact only when it may be higher than ever before. */
    OptionalLong memoryBytes(Collection<ProcessStat> members) {
        LongSummaryStatistics each = members.stream()
                .filter(ProcessStat::running)
                .mapToLong(TreeMeter::heldBytes)
                .summaryStatistics();
        if (each.getCount() == 0) {
            return OptionalLong.empty();
        }
        long bytes = each.getMax();
        long began = System.nanoTime();
        if (each.getSum() > Math.max(bytes, mostBytes) && began - nextWalkNanos >= 0) {
            long together = shares(members);
            // A page counts twice if a sharer ends during the walk, or while a vfork child awaits its exec.
            bytes = Math.max(bytes, together > mostBytes ? Math.min(together, shares(members)) : together);
            nextWalkNanos = began + REST_FOR_EACH_WALK * (System.nanoTime() - began);
        }
        mostBytes = Math.max(mostBytes, bytes);
        return OptionalLong.of(bytes);
    }

    /** Without the pages of files, which the kernel can drop. */
    private static long heldBytes(ProcessStat process) {
        String status = KernelFiles.read("/proc/" + process.pid() + "/status").orElse("");
        return bytes(status, "RssAnon") + bytes(status, "RssShmem") + bytes(status, "VmSwap");
    }

    private static long shares(Collection<ProcessStat> members) {
        return members.stream().mapToLong(TreeMeter::shareBytes).sum();
    }

    /** A page is divided among the processes that have it. */
    private static long shareBytes(ProcessStat process) {
        String totals =
                KernelFiles.read("/proc/" + process.pid() + "/smaps_rollup").orElse("");
        if (totals.contains("\nPss_Anon:")) {
            return bytes(totals, "Pss_Anon") + bytes(totals, "Pss_Shmem") + bytes(totals, "SwapPss");
        }
        // Before Linux 5.3 the share comes in one sum with that of files.
        return Math.min(bytes(totals, "Pss") + bytes(totals, "SwapPss"), heldBytes(process));
    }

    /** Of a line such as "RssAnon: 12 kB", or 0. */
    static long bytes(String lines, String name) {
        int line = lines.indexOf("\n" + name + ":");
        int unit = line < 0 ? -1 : lines.indexOf(" kB", line);
        return unit < 0
                ? 0
                : Math.min(
                                KernelFiles.number(lines.substring(line + name.length() + 2, unit))
                                        .orElse(0),
                                Long.MAX_VALUE / KIBIBYTE)
                        * KIBIBYTE;
    }
}
