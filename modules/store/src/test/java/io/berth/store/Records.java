package io.berth.store;

import com.google.common.hash.Hashing;
import com.google.protobuf.ByteString;
import io.berth.api.JobStates;
import io.berth.api.bus.Batch;
import io.berth.api.bus.DiskRequest;
import io.berth.api.bus.StoredJobs;
import io.berth.api.records.Changes;
import io.berth.api.records.Environment;
import io.berth.api.records.JobRecord;
import io.berth.api.records.ScheduleRecord;
import io.berth.api.records.TaskRecord;
import io.berth.api.v1.JobState;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

final class Records {
    static final DiskRequest INSPECT = DiskRequest.newBuilder()
            .setInspect(DiskRequest.Inspect.getDefaultInstance())
            .build();

    private Records() {}

    /** One that has ended did so at the time that equals its id. */
    static JobRecord.Builder job(long id, JobState state) {
        JobRecord.Builder job =
                JobRecord.newBuilder().setId(id).setState(state).setOwner("ada").setUser("ada");
        return job.setNextTask(state == JobState.QUEUED ? 0 : 1).setEndTime(JobStates.hasEnded(state) ? id : 0);
    }

    static TaskRecord task(long job, JobState state) {
        return TaskRecord.newBuilder().setJob(job).setState(state).build();
    }

    static Environment environment(String digest) {
        return Environment.newBuilder()
                .setDigest(ByteString.copyFromUtf8(digest))
                .addVariables(ByteString.copyFromUtf8("NAME=" + digest))
                .build();
    }

    static JobRecord.Builder using(Environment environment, JobRecord.Builder job) {
        job.getSpecBuilder().setEnvironmentDigest(environment.getDigest());
        return job;
    }

    static ScheduleRecord.Builder schedule(String name) {
        ScheduleRecord.Builder schedule = ScheduleRecord.newBuilder();
        schedule.getDraftBuilder().getJobBuilder().getSpecBuilder().setName(name);
        return schedule;
    }

    static Changes.Builder queued(long id) {
        return Changes.newBuilder().addJobs(job(id, JobState.QUEUED));
    }

    static List<Long> jobIds(Batch live) {
        return live.getChanges().getJobsList().stream().map(JobRecord::getId).toList();
    }

    /** Its stages are complete when they are returned. */
    static Proposer soleMaster(Disk disk) {
        return new Proposer(1, 0, (master, request) -> CompletableFuture.completedFuture(disk.handle(request)));
    }

    static Batch batch(long epoch, Changes.Builder changes) {
        return Batch.newBuilder().setEpoch(epoch).setChanges(changes).build();
    }

    /** Every replicated row, with the batch that wrote it, and the counters. Tombstones go at different times. */
    static List<String> dump(Sql sql) {
        return sql.transaction(() -> {
            List<String> rows = new ArrayList<>();
            rows.add("applied " + sql.numbers("SELECT applied_batch FROM disk") + ", next job "
                    + sql.numbers("SELECT next_job_id FROM disk"));
            for (Table<?> table : Schema.TABLES) {
                if (!table.equals(Schema.TOMBSTONES)) {
                    sql.forEachRow(
                            "SELECT batch, record FROM " + table.name() + " ORDER BY record",
                            List.of(),
                            row -> rows.add(table.name() + " " + row.getLong(1) + " "
                                    + Hashing.farmHashFingerprint64().hashBytes(row.getBytes(2))));
                }
            }
            return rows;
        });
    }

    static List<Long> ids(StoredJobs page) {
        return page.getJobsList().stream().map(job -> job.getJob().getId()).toList();
    }
}
