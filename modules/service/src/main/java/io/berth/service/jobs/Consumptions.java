package io.berth.service.jobs;

import io.berth.api.records.TaskRecord;
import io.berth.api.v1.Consumption;
import java.util.List;
import java.util.Optional;

/** What a job used, from what its nodes reported. */
final class Consumptions {
    private Consumptions() {}

    /**
     * Of a plain job's one task, or a gang's ranks together, once they have all ended. A measure that any of them lacks
     * is left out, since the sum of the others would pass for the whole.
     */
    static Optional<Consumption> ofLastAttempts(List<TaskRecord> ranks) {
        List<Consumption> each = ranks.stream().map(Consumptions::ofLastAttempt).toList();
        Consumption.Builder all = Consumption.newBuilder();
        if (each.stream().allMatch(Consumption::hasCpuSeconds)) {
            all.setCpuSeconds(
                    each.stream().mapToDouble(Consumption::getCpuSeconds).sum());
        }
        if (each.stream().allMatch(Consumption::hasPeakMemoryMb)) {
            all.setPeakMemoryMb((int) Math.min(
                    each.stream().mapToLong(Consumption::getPeakMemoryMb).sum(), Integer.MAX_VALUE));
        }
        if (each.stream().allMatch(Consumption::hasMeanGpuPercent)) {
            each.stream()
                    .mapToInt(Consumption::getMeanGpuPercent)
                    .average()
                    .ifPresent(percent -> all.setMeanGpuPercent((int) Math.round(percent)));
        }
        return Optional.of(all.build()).filter(used -> !used.equals(Consumption.getDefaultInstance()));
    }

    private static Consumption ofLastAttempt(TaskRecord task) {
        return task.getAttemptsCount() == 0
                ? Consumption.getDefaultInstance()
                : task.getAttempts(task.getAttemptsCount() - 1).getExit().getUsed();
    }
}
