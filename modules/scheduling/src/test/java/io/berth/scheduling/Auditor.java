package io.berth.scheduling;

import static io.berth.api.v1.JobState.CANCELLED;
import static io.berth.api.v1.JobState.COMPLETED;
import static io.berth.api.v1.JobState.FAILED;
import static io.berth.api.v1.JobState.QUEUED;
import static io.berth.api.v1.JobState.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.Exits;
import io.berth.api.GpuHealth;
import io.berth.api.Ids;
import io.berth.api.JobStates;
import io.berth.api.Units;
import io.berth.api.bus.Launch;
import io.berth.api.records.AttemptId;
import io.berth.api.records.AttemptRecord;
import io.berth.api.records.AttemptStatus;
import io.berth.api.records.Exit;
import io.berth.api.records.GpuDevice;
import io.berth.api.records.GpuShare;
import io.berth.api.records.Grant;
import io.berth.api.records.JobRecord;
import io.berth.api.records.Resources;
import io.berth.api.records.TaskRecord;
import io.berth.api.v1.JobState;
import io.berth.scheduling.jobs.TaskRecords;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Judges a cluster by its disk and by what its workers were told to run, never by the core's own ledgers. */
final class Auditor {
    private final FakeCluster cluster;
    private final Set<AttemptId> launched = new HashSet<>();
    private final Set<Long> started = new HashSet<>();
    private final Set<Long> revived = new HashSet<>();
    private final Map<String, Integer> attemptsBeforeRevival = new HashMap<>();

    Auditor(FakeCluster cluster) {
        this.cluster = cluster;
    }

    /** Call before the revival is committed. */
    void noteRevival(long job) {
        revived.add(job);
        cluster.disk
                .tasksOf(job)
                .forEach(task -> attemptsBeforeRevival.put(Ids.task(job, task.getIndex()), attemptsThatRan(task)));
    }

    /** Call with each decision, once it is on the disk. */
    void check(Decision decision) {
        cluster.workers.forEach(Auditor::checkCapacity);
        cluster.workers.forEach(this::checkNothingWasEndedEarly);
        checkCaps();
        decision.changes().getJobsList().forEach(this::checkCounters);
        decision.changes().getTasksList().forEach(this::checkRetries);
        decision.changes().getTasksList().forEach(this::checkSettlement);
        decision.changes().getTasksList().stream()
                .filter(task -> task.getState() == RUNNING && launched.add(TaskRecords.lastAttemptId(task)))
                .forEach(this::checkStart);
        decision.changes().getTasksList().stream()
                .map(TaskRecord::getJob)
                .distinct()
                .map(cluster::record)
                .filter(job -> job.getSpec().getGang())
                .forEach(this::checkGang);
        checkReasons();
    }

    private void checkGang(JobRecord gang) {
        List<TaskRecord> ranks = cluster.disk.tasksOf(gang.getId());
        List<AttemptRecord> attempts =
                ranks.stream().map(TaskRecords::lastAttempt).toList();
        assertThat(ranks)
                .as("ranks of job %s", gang.getId())
                .hasSize(gang.getSpec().getTaskCount());
        assertThat(attempts).map(AttemptRecord::getNode).doesNotHaveDuplicates();
        assertThat(attempts)
                .map(AttemptRecord::getNumber)
                .containsOnly(attempts.get(0).getNumber());
        if (!JobStates.hasEnded(gang.getState())) {
            assertThat(ranks).map(TaskRecord::getState).containsOnly(gang.getState());
        }
        for (Launch launch : cluster.launches()) {
            AttemptId id = launch.getId();
            if (id.getJob() == gang.getId()
                    && id.getIndex() > 0
                    && id.getNumber() == attempts.get(0).getNumber()) {
                assertThat(launch.getRendezvous().getPort())
                        .isPositive()
                        .isEqualTo(attempts.get(0).getRendezvousPort());
            }
        }
    }

    /** A worker runs nothing that the records call ended, unless its node was given up. */
    private void checkNothingWasEndedEarly(FakeWorker worker) {
        for (AttemptStatus status : worker.running()) {
            AttemptRecord attempt = recordOf(status.getId());
            Exit exit = attempt.hasSettlement() ? attempt.getSettlement().getOverruled() : attempt.getExit();
            assertThat(!attempt.hasExit() || exit.getDetail().startsWith("worker lost"))
                    .as("%s runs, but its record says %s", Ids.format(status.getId()), exit)
                    .isTrue();
        }
    }

    private AttemptRecord recordOf(AttemptId id) {
        return cluster.task(id.getJob(), id.getIndex()).getAttemptsList().stream()
                .filter(attempt -> attempt.getNumber() == id.getNumber())
                .findFirst()
                .orElseThrow();
    }

    private static void checkCapacity(FakeWorker worker) {
        List<Grant> grants =
                worker.running().stream().map(AttemptStatus::getGrant).toList();
        assertThat(grants.stream().mapToInt(Grant::getCpuMillis).sum())
                .as("CPUs")
                .isLessThanOrEqualTo(worker.offer.getCpuMillis());
        assertThat(grants.stream().mapToInt(Grant::getMemoryMb).sum())
                .as("memory")
                .isLessThanOrEqualTo(worker.offer.getMemoryMb());
        int mostTasks = grants.stream().anyMatch(Grant::getExclusive) ? 1 : worker.offer.getMaxTasks();
        assertThat(mostTasks == 0 || grants.size() <= mostTasks)
                .as("tasks on a node")
                .isTrue();
        for (GpuDevice card : worker.offer.getGpusList()) {
            double used = worker.started.stream()
                    .filter(launch -> worker.isRunning(launch.getId()))
                    .filter(launch -> launch.getGrant().getGpusList().stream()
                            .anyMatch(share -> share.getGpuId().equals(card.getId())))
                    .mapToDouble(launch -> partAskedFor(launch.getSpec().getResources(), card))
                    .sum();
            assertThat(used).as("use of %s", card.getId()).isLessThan(1.00001);
        }
    }

    private static double partAskedFor(Resources needs, GpuDevice card) {
        return needs.getGpuSlot()
                ? 1.0 / card.getSlots()
                : (double) needs.getGpuMemoryMb() / card.getMemoryMb() + Units.gpus(needs.getGpuShareMillionths());
    }

    private void checkCaps() {
        Map<String, Integer> tasks = new HashMap<>();
        Map<String, Integer> millionths = new HashMap<>();
        for (FakeWorker worker : cluster.workers) {
            for (AttemptStatus status : worker.running()) {
                if (recordOf(status.getId()).hasExit()) {
                    continue;
                }
                String user = cluster.record(status.getId().getJob()).getUser();
                tasks.merge(user, 1, Integer::sum);
                status.getGrant()
                        .getGpusList()
                        .forEach(share -> millionths.merge(user, share.getMillionths(), Integer::sum));
            }
        }
        tasks.forEach((user, count) -> assertThat(count)
                .as("user_jobs")
                .isLessThanOrEqualTo(cluster.policy.userJobs().of(user).orElse(1000)));
        millionths.forEach((user, held) -> assertThat(Units.gpus(held))
                .as("user_gpus")
                .isLessThanOrEqualTo(cluster.policy.userGpus().of(user).orElse(1000)));
    }

    private void checkCounters(JobRecord job) {
        List<JobState> states = cluster.disk.tasksOf(job.getId()).stream()
                .map(TaskRecord::getState)
                .toList();
        assertThat(List.of(
                        job.getRunningTasks(), job.getCompletedTasks(), job.getFailedTasks(), job.getCancelledTasks()))
                .as("counters of job %s", job.getId())
                .isEqualTo(Stream.of(RUNNING, COMPLETED, FAILED, CANCELLED)
                        .map(state -> Collections.frequency(states, state))
                        .toList());
        assertThat(states)
                .as("task records of job %s", job.getId())
                .hasSize(job.getNextTask() + job.getSkippedTasksCount());
        assertThat(job.getState() == RUNNING).isEqualTo(states.contains(RUNNING));
        assertThat(job.getState() == COMPLETED)
                .isEqualTo(job.getCompletedTasks() == job.getSpec().getTaskCount());
        if (JobStates.hasEnded(job.getState())) {
            assertThat(states).doesNotContain(QUEUED);
            assertThat(job.getReason().isEmpty())
                    .as("reason of job %s", job.getId())
                    .isEqualTo(job.getState() == COMPLETED);
        }
        int limit = job.getSpec().getArray().getMaxRunning();
        assertThat(limit == 0 || job.getRunningTasks() <= limit)
                .as("the array's limit")
                .isTrue();
    }

    /** A gang's rank shares the fate of the others, whatever became of its own attempt. */
    private void checkSettlement(TaskRecord task) {
        if (task.getAttemptsCount() == 0
                || !TaskRecords.lastAttempt(task).hasSettlement()
                || !TaskRecords.lastAttempt(task).hasExit()) {
            return;
        }
        AttemptRecord attempt = TaskRecords.lastAttempt(task);
        boolean success = attempt.getSettlement().getSuccess();
        assertThat(Exits.succeeded(attempt.getExit())).isEqualTo(success);
        if (!cluster.record(task.getJob()).getSpec().getGang() && !revived.contains(task.getJob())) {
            assertThat(task.getState())
                    .as("a settled task of job %s", task.getJob())
                    .isEqualTo(success ? COMPLETED : FAILED);
        }
    }

    private void checkRetries(TaskRecord task) {
        assertThat(attemptsThatRan(task)
                        - attemptsBeforeRevival.getOrDefault(Ids.task(task.getJob(), task.getIndex()), 0))
                .as("attempts of job %s", task.getJob())
                .isLessThanOrEqualTo(1 + cluster.record(task.getJob()).getSpec().getRetries());
    }

    private static int attemptsThatRan(TaskRecord task) {
        return (int) task.getAttemptsList().stream()
                .filter(attempt -> attempt.getExit().getKind() != Exit.Kind.NOT_STARTED
                        && !attempt.getExit().getPilotEnded())
                .count();
    }

    private void checkStart(TaskRecord task) {
        JobRecord job = cluster.record(task.getJob());
        assertThat(job.getHeld() || job.getCancelled())
                .as("job %s is held or cancelled", job.getId())
                .isFalse();
        assertThat(cluster.now)
                .isGreaterThanOrEqualTo(job.getSubmitTime() + job.getSpec().getDelayMs());
        assertThat(TaskRecords.lastAttempt(task).getGrant().getGpusCount())
                .isEqualTo(job.getSpec().getResources().getGpuCount());
        assertThat(cluster.worker(TaskRecords.lastAttempt(task).getNode()).problem)
                .isEmpty();
        assertThat(cluster.disk
                        .nodes
                        .get(TaskRecords.lastAttempt(task).getNode())
                        .hasDrain())
                .as("drained")
                .isFalse();
        FakeWorker worker = cluster.worker(TaskRecords.lastAttempt(task).getNode());
        List<String> cards = TaskRecords.lastAttempt(task).getGrant().getGpusList().stream()
                .map(GpuShare::getGpuId)
                .toList();
        assertThat(worker.sample.getGpusList())
                .as("withheld cards")
                .noneMatch(gpu -> cards.contains(gpu.getGpuId())
                        && GpuHealth.objection(gpu).isPresent());
        assertThat(worker.offer.getGpusList().stream()
                        .filter(gpu -> cards.contains(gpu.getId()))
                        .map(GpuDevice::getVendor)
                        .distinct())
                .hasSizeLessThan(2);
        assertThat(!worker.offer.hasPilot()
                        || worker.offer.getPilot().getUsersList().contains(job.getOwner()))
                .as("a pilot's user")
                .isTrue();
        if (started.add(job.getId())) {
            assertThat(cluster.states(job.getSpec().getAfterList())).allMatch(state -> state == COMPLETED);
            // A parent may have been revived since it ended.
            assertThat(job.getSpec().getAfterAnyList())
                    .allMatch(parent -> JobStates.hasEnded(cluster.state(parent)) || revived.contains(parent));
        }
    }

    /** The reasons come from a full search, so they catch a job that the dispatcher's shortcuts passed over. */
    private void checkReasons() {
        List<Long> waiting = cluster.disk.liveJobs().stream()
                .filter(job -> job.getState() == QUEUED || (!job.getCancelled() && hasWaitingTasks(job)))
                .map(JobRecord::getId)
                .toList();
        Map<Long, String> reasons = cluster.scheduler.waitReasons(waiting, cluster.now);
        assertThat(reasons.keySet()).isEqualTo(Set.copyOf(waiting));
        assertThat(reasons).doesNotContainValue("about to start");
        assertThat(reasons.values())
                .as("whole sentences")
                .noneMatch(reason -> reason.contains("  ") || reason.endsWith(" "));
    }

    private static boolean hasWaitingTasks(JobRecord job) {
        return job.getRunningTasks() + job.getCompletedTasks() + job.getFailedTasks() + job.getCancelledTasks()
                < job.getSpec().getTaskCount();
    }
}
