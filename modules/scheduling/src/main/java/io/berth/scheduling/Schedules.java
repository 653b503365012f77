package io.berth.scheduling;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Limits;
import io.berth.api.Text;
import io.berth.api.bus.RemoveSchedule;
import io.berth.api.bus.SubmitJob;
import io.berth.api.records.JobDraft;
import io.berth.api.records.JobRecord;
import io.berth.api.records.JobSpec;
import io.berth.api.records.ScheduleRecord;
import io.berth.scheduling.schedule.Recurrence;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Recurring jobs. A turn's job and the time of the next turn are written together, so a crash can neither skip nor
 * repeat one. A turn is passed over while the last job lives, and any number of missed turns make one job.
 */
final class Schedules {
    private final ClusterState state;
    private final Intake intake;
    private final Map<String, ScheduleRecord> byName = new TreeMap<>();
    private long nextTime;

    Schedules(ClusterState state, Intake intake, List<ScheduleRecord> stored) {
        this.state = state;
        this.intake = intake;
        stored.forEach(schedule -> byName.put(nameOf(schedule), schedule));
    }

    static boolean isSchedule(SubmitJob command) {
        return command.getEveryMs() > 0 || !command.getCron().isEmpty();
    }

    static String nameOf(ScheduleRecord schedule) {
        return schedule.getDraft().getJob().getSpec().getName();
    }

    /** A delay puts off the first turn, not each job. */
    ScheduleRecord add(SubmitJob command) {
        JobSpec spec = command.getDraft().getJob().getSpec();
        // A turn is taken from memory alone, which forgets how the parent ended.
        if (spec.getAfterCount() + spec.getAfterAnyCount() > 0) {
            throw new BerthException(
                    ErrorCode.BAD_REQUEST, "a schedule cannot wait for a job. Leave out --after and --after-any.");
        }
        JobDraft.Builder draft = command.getDraft().toBuilder();
        long start = state.now() + spec.getDelayMs();
        draft.getJobBuilder().getSpecBuilder().clearDelayMs();
        ScheduleRecord.Builder schedule = ScheduleRecord.newBuilder()
                .setDraft(draft)
                .setEveryMs(command.getEveryMs())
                .setCron(command.getCron())
                .setTimeZone(command.getTimeZone());
        schedule.setNextTime(command.getEveryMs() > 0 ? start : Recurrence.next(schedule.build(), start));

        ScheduleRecord existing = byName.get(nameOf(schedule.build()));
        if (existing != null) {
            return repeated(existing, draft.getJob());
        }
        if (byName.size() >= Limits.SCHEDULES) {
            throw new BerthException(
                    ErrorCode.QUEUE_FULL,
                    "there are " + Limits.SCHEDULES + " schedules, which is the limit. Remove one first.");
        }
        if (!command.getDryRun()) {
            write(schedule.build());
        }
        return schedule.build();
    }

    void remove(RemoveSchedule command) {
        ScheduleRecord schedule = byName.get(command.getName());
        String name = "'" + Text.abbreviate(command.getName(), 80) + "'";
        if (schedule == null) {
            throw new BerthException(
                    ErrorCode.NOT_FOUND, "there is no schedule " + name + ". `berth schedules` lists them.");
        }
        String owner = schedule.getDraft().getJob().getOwner();
        if (!command.getByAdmin() && !owner.equals(command.getBy())) {
            throw new BerthException(
                    ErrorCode.FORBIDDEN,
                    "the schedule " + name + " belongs to " + owner + "; only they or an admin may remove it.");
        }
        byName.remove(command.getName());
        state.outbox().removeSchedule(command.getName());
    }

    Collection<ScheduleRecord> all() {
        return byName.values();
    }

    long nextTime() {
        return nextTime;
    }

    void takeDueTurns() {
        if (nextTime > state.now()) {
            return;
        }
        for (ScheduleRecord schedule : List.copyOf(byName.values())) {
            if (schedule.getNextTime() <= state.now()) {
                takeTurn(schedule);
            }
        }
        nextTime = byName.values().stream()
                .mapToLong(ScheduleRecord::getNextTime)
                .min()
                .orElse(Job.NEVER);
    }

    private void takeTurn(ScheduleRecord schedule) {
        ScheduleRecord.Builder next =
                schedule.toBuilder().clearSkipped().setNextTime(Recurrence.next(schedule, state.now()));
        if (state.job(schedule.getLastJob()) != null) {
            next.setSkipped("job " + schedule.getLastJob() + " had not ended");
        } else {
            try {
                // Its priority was checked when the schedule was made.
                JobRecord.Builder job = intake.prepare(schedule.getDraft(), true)
                        .clearSubmissionKey()
                        .setSchedule(nameOf(schedule));
                next.setLastJob(
                        intake.submit(job, schedule.getDraft(), Map.of()).id());
            } catch (BerthException refusal) {
                next.setSkipped(refusal.sentence());
            }
        }
        write(next.build());
    }

    private static ScheduleRecord repeated(ScheduleRecord existing, JobRecord asked) {
        if (asked.getSubmissionKey().isEmpty() || !existing.getDraft().getJob().equals(asked)) {
            throw new BerthException(
                    ErrorCode.NAME_TAKEN,
                    "there is already a schedule '" + nameOf(existing)
                            + "'. Choose another --name, or remove that one first.");
        }
        return existing;
    }

    private void write(ScheduleRecord schedule) {
        byName.put(nameOf(schedule), schedule);
        nextTime = Math.min(nextTime, schedule.getNextTime());
        state.outbox().write(schedule);
    }
}
