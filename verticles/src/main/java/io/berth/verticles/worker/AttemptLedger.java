package io.berth.verticles.worker;

import com.google.common.collect.Iterables;
import io.berth.api.Units;
import io.berth.api.records.AttemptId;
import io.berth.api.records.AttemptStatus;
import io.berth.api.records.GpuDevice;
import io.berth.api.records.GpuShare;
import io.berth.api.records.Grant;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** The worker's own account of its attempts and GPUs. An attempt stays until the leader has acknowledged its end. */
final class AttemptLedger {
    /** Enough to outlast any launch that is still on its way when its attempt is forgotten. */
    private static final int REMEMBERED_ENDS = 10_000;

    private final Map<AttemptId, AttemptStatus> attempts = new LinkedHashMap<>();
    private final Set<AttemptId> running = new LinkedHashSet<>();
    private final Set<AttemptId> unreported = new LinkedHashSet<>();
    private final Set<AttemptId> starting = new HashSet<>();
    private final Set<AttemptId> forgotten = new LinkedHashSet<>();
    private final Map<String, Integer> millionthsByGpu = new HashMap<>();
    private final Map<String, Integer> memoryMbByGpu = new HashMap<>();

    boolean knows(AttemptId id) {
        return attempts.containsKey(id) || forgotten.contains(id);
    }

    boolean hasEnded(AttemptId id) {
        return knows(id) && !running.contains(id);
    }

    Set<AttemptId> running() {
        return running;
    }

    List<AttemptStatus> runningStatuses() {
        return attempts.values().stream().filter(status -> !status.hasExit()).toList();
    }

    Set<Integer> rendezvousPorts() {
        return attempts.values().stream()
                .map(status -> status.getGrant().getRendezvousPort())
                .collect(Collectors.toSet());
    }

    int unreportedCount() {
        return unreported.size();
    }

    /** Launched, with no word of them yet. */
    int startingCount() {
        return starting.size();
    }

    /** Memory is counted apart, because the fraction that stands for it is rounded down. */
    boolean hasRoom(GpuDevice gpu, GpuShare share) {
        long millionths = (long) millionthsByGpu.getOrDefault(gpu.getId(), 0) + share.getMillionths();
        long memoryMb = (long) memoryMbByGpu.getOrDefault(gpu.getId(), 0) + share.getMemoryMb();
        return millionths <= Units.WHOLE_GPU && (!gpu.hasMemoryMb() || memoryMb <= gpu.getMemoryMb());
    }

    void record(AttemptStatus status) {
        AttemptId id = status.getId();
        AttemptStatus before = attempts.put(id, status);
        if (before != null && running.remove(id)) {
            book(before.getGrant(), -1);
        }
        if (!status.hasExit()) {
            running.add(id);
            book(status.getGrant(), 1);
        }
        // The leader knows of a launch already; its pid and its end are news.
        if (status.hasExit() || status.getPid() != 0) {
            unreported.add(id);
            starting.remove(id);
        } else {
            starting.add(id);
        }
    }

    void replaceAll(Collection<AttemptStatus> statuses) {
        attempts.clear();
        running.clear();
        unreported.clear();
        starting.clear();
        millionthsByGpu.clear();
        memoryMbByGpu.clear();
        statuses.forEach(this::record);
    }

    List<AttemptStatus> all() {
        return List.copyOf(attempts.values());
    }

    List<AttemptStatus> unreported() {
        return unreported.stream().map(attempts::get).toList();
    }

    /** Returns whether that was the attempt's end, so that it is now forgotten. */
    boolean acknowledge(AttemptStatus reported) {
        AttemptId id = reported.getId();
        if (!Objects.equals(reported, attempts.get(id))) {
            return false;
        }
        unreported.remove(id);
        if (!reported.hasExit()) {
            return false;
        }
        attempts.remove(id);
        forgotten.add(id);
        if (forgotten.size() > REMEMBERED_ENDS) {
            forgotten.remove(Iterables.get(forgotten, 0));
        }
        return true;
    }

    private void book(Grant grant, int sign) {
        for (GpuShare share : grant.getGpusList()) {
            millionthsByGpu.merge(share.getGpuId(), sign * share.getMillionths(), Integer::sum);
            memoryMbByGpu.merge(share.getGpuId(), sign * share.getMemoryMb(), Integer::sum);
        }
    }
}
