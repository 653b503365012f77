package io.berth.runner.cgroups;

import io.berth.runner.os.Usage;
import io.berth.runner.wire.Limits;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * An attempt's cgroup in each hierarchy. One that the kernel refuses is done without, so that the job still runs, and
 * there may be none at all. One thread at a time may use it.
 */
public final class AttemptCgroup {
    /** Starting a program must not be what hits the cap: that would look as if the node were out of memory. */
    private static final long MIN_CAP_BYTES = 8 << 20;

    /** The kernel's peak cannot be reset, so one that has ever held more would overstate its heir's. */
    private static final long MOST_BYTES_TO_PASS_ON = 4 << 20;

    private final List<Cgroup> cgroups;
    private long mostCacheBytes;
    private Limits limits = Limits.getDefaultInstance();
    private @Nullable Consumer<AttemptCgroup> heirs;
    private boolean fitToPassOn;
    private boolean killed;
    private long inheritedCpuMillis;
    private long lastCpuMillis;

    AttemptCgroup(List<Cgroup> cgroups) {
        this.cgroups = new ArrayList<>(cgroups);
    }

    public static AttemptCgroup none() {
        return new AttemptCgroup(List.of());
    }

    /** What an earlier supervisor made, if it got that far. */
    public static AttemptCgroup at(List<String> directories) {
        return new AttemptCgroup(directories.stream()
                .map(Path::of)
                .map(Cgroup::inspect)
                .filter(cgroup -> !cgroup.features().isEmpty())
                .toList());
    }

    static AttemptCgroup create(List<Cgroup> wanted, Limits limits) {
        AttemptCgroup attempt = new AttemptCgroup(wanted);
        attempt.limits = limits;
        attempt.keepThose(cgroup -> cgroup.make() && apply(limits, cgroup));
        return attempt;
    }

    /** The same directories, as the next attempt's. */
    AttemptCgroup passedOn(Limits next) {
        AttemptCgroup heir = new AttemptCgroup(cgroups);
        heir.limits = next;
        heir.inheritedCpuMillis = lastCpuMillis;
        if (!next.equals(limits)) {
            heir.keepThose(cgroup -> apply(next, cgroup));
        }
        return heir;
    }

    /** {@link #release} offers it to them, if it is as good as new. */
    void leaveTo(Consumer<AttemptCgroup> takers) {
        heirs = takers;
    }

    List<String> directories() {
        return cgroups.stream().map(cgroup -> cgroup.directory().toString()).toList();
    }

    public boolean exists() {
        return !cgroups.isEmpty();
    }

    public void add(int pid) {
        keepThose(cgroup -> cgroup.add(pid));
    }

    public List<Integer> processes() {
        return exists() ? cgroups.get(0).allProcesses() : List.of();
    }

    /** From Linux 5.14 this ends them all at once, whatever they fork and whoever they have become. */
    public void kill() {
        killed = true;
        with(Cgroup.Feature.UNIFIED).ifPresent(cgroup -> cgroup.write("cgroup.kill", 1));
    }

    /** Whether {@link #usage} tells of all the memory, and no swap is hidden from it. */
    public boolean countsAllMemory() {
        return with(Cgroup.Feature.SWAP).isPresent();
    }

    public Usage usage() {
        Optional<MemoryController> memory = with(Cgroup.Feature.MEMORY).map(MemoryController::of);
        OptionalLong ever = heirs == null || memory.isEmpty()
                ? OptionalLong.empty()
                : memory.get().peakBytes();
        boolean slight = ever.orElse(Long.MAX_VALUE) <= MOST_BYTES_TO_PASS_ON;
        fitToPassOn = slight || memory.isEmpty();
        if (fitToPassOn) {
            return new Usage(cpuMillis(), OptionalLong.empty(), ever, false);
        }
        MemoryController.Reading reading = memory.get().read();
        // With the cache, a job that streams a large file would seem to need all the memory that it is allowed.
        mostCacheBytes = Math.max(mostCacheBytes, reading.cacheBytes());
        OptionalLong peak = reading.peakBytes().stream()
                .map(bytes -> Math.max(0, bytes - mostCacheBytes))
                .findFirst();
        return new Usage(
                cpuMillis(),
                OptionalLong.of(reading.heldBytes()),
                peak,
                memory.get().killedAtOwnLimit());
    }

    /** For an attempt that has been measured since its last process ended. */
    public void release() {
        if (heirs != null
                && fitToPassOn
                && !killed
                && exists()
                && cgroups.get(0).children().isEmpty()) {
            heirs.accept(this);
        } else {
            remove();
        }
    }

    /** What cannot be removed is left to {@link NodeCgroups#sweep}. */
    public void remove() {
        Cgroup.removeAll(cgroups);
    }

    private OptionalLong cpuMillis() {
        OptionalLong all = cpuMillisOfAllAttempts();
        lastCpuMillis = all.orElse(0);
        return all.isPresent() ? OptionalLong.of(Math.max(0, lastCpuMillis - inheritedCpuMillis)) : all;
    }

    private OptionalLong cpuMillisOfAllAttempts() {
        return with(Cgroup.Feature.CPU_TIME).stream()
                .mapToLong(cgroup -> cgroup.has(Cgroup.Feature.UNIFIED)
                        ? TimeUnit.MICROSECONDS.toMillis(
                                cgroup.counters("cpu.stat").get("usage_usec"))
                        : TimeUnit.NANOSECONDS.toMillis(
                                cgroup.number("cpuacct.usage").orElse(0)))
                .findFirst();
    }

    private Optional<Cgroup> with(Cgroup.Feature feature) {
        return cgroups.stream().filter(cgroup -> cgroup.has(feature)).findFirst();
    }

    private void keepThose(Predicate<Cgroup> step) {
        for (Cgroup cgroup : List.copyOf(cgroups)) {
            if (!step.test(cgroup)) {
                cgroup.remove();
                cgroups.remove(cgroup);
                heirs = null;
            }
        }
    }

    private static boolean apply(Limits limits, Cgroup cgroup) {
        long capBytes = Integer.toUnsignedLong(limits.getMemoryMb()) << 20;
        boolean uncapped = capBytes == 0 || !cgroup.has(Cgroup.Feature.MEMORY);
        return (uncapped || MemoryController.of(cgroup).cap(Math.max(capBytes, MIN_CAP_BYTES)))
                && (!cgroup.has(Cgroup.Feature.CPU_WEIGHT)
                        || CpuWeight.set(cgroup, CpuWeight.countedMillis(limits.getCpuMillis())));
    }
}
