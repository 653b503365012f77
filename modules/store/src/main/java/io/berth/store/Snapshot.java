package io.berth.store;

import io.berth.api.bus.DiskState.Role;
import io.berth.api.records.Changes;
import io.berth.api.records.JobRecord;
import io.berth.api.records.NodeRecord;
import io.berth.api.records.TokenRecord;
import io.berth.api.v1.JobState;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;

/** A copy of a master's database as it was at one moment, which no node has open. It blocks. */
public final class Snapshot implements AutoCloseable {
    /** The jobs are counted by state. The workers are the permanent ones, and the tokens those that are not revoked. */
    public record Contents(
            long waiting, long running, long ended, long schedules, long tokens, List<NodeRecord> workers) {}

    private final Sql sql;
    private final Rows rows;

    private Snapshot(DatabaseFile file) {
        this.sql = Sql.open(file, file::connectAlone);
        this.rows = new Rows(sql);
    }

    /** Takes no lock that a writer would wait for. The copy must be an empty file, or none. */
    public static Snapshot take(DatabaseFile source, Path copy) {
        source.copyTo(copy);
        return open(copy);
    }

    public static Snapshot open(Path copy) {
        return new Snapshot(DatabaseFile.open(copy));
    }

    /** The last batch that a copy taken now would surely hold, even while a node writes to the database. */
    public static long appliedBatch(DatabaseFile source) {
        try (Sql reader = Sql.open(source, false)) {
            return reader.transaction(new Rows(reader)::appliedBatch);
        }
    }

    /** A disk that is being filled holds no state that ever existed, until it belongs to a cluster. */
    public boolean isBlank() {
        return sql.transaction(() -> sql.number("SELECT cluster = '' FROM disk") == 1);
    }

    public long epoch() {
        return sql.transaction(() -> sql.number("SELECT promised_epoch FROM disk"));
    }

    public long nextJobId() {
        return sql.transaction(rows::nextJobId);
    }

    /** The batch may have been acknowledged. If not, it is still one that could have followed the rows. */
    public void applyPendingBatch() {
        sql.transaction(() -> {
            for (Changes pending : sql.records(Changes.parser(), "SELECT record FROM pending")) {
                append(pending);
            }
            sql.update("DELETE FROM pending");
            sql.update("DELETE FROM staged");
            return true;
        });
    }

    /**
     * Makes it the disk of a new cluster of one, which the old cluster's disks neither vote for nor overwrite.
     *
     * @param epoch the new cluster's begin after it
     */
    public void foundCluster(long epoch, long nextJobId) {
        String id = UUID.randomUUID().toString();
        sql.transaction(() -> {
            sql.update("""
                    UPDATE disk SET id = ?1, cluster = ?1, role = ?2, masters = NULL, founding = NULL,
                    promised_epoch = max(promised_epoch, ?3)""", id, Role.FOUNDER.name(), epoch);
            append(Changes.newBuilder().setNextJobId(nextJobId).build());
            return true;
        });
    }

    /** Also the running ones, whose retries and further tasks would start. Returns those that were not held already. */
    public List<Long> holdLiveJobs() {
        return sql.transaction(() -> {
            List<JobRecord> held =
                    sql
                            .records(JobRecord.parser(), "SELECT record FROM jobs WHERE end_time IS NULL ORDER BY id")
                            .stream()
                            .filter(job -> !job.getHeld() && !job.getCancelled())
                            .map(job -> job.toBuilder().setHeld(true).build())
                            .toList();
            append(Changes.newBuilder().addAllJobs(held).build());
            return held.stream().map(JobRecord::getId).toList();
        });
    }

    public Contents contents() {
        return sql.transaction(() -> new Contents(
                liveJobsIn(JobState.QUEUED),
                liveJobsIn(JobState.RUNNING),
                sql.number("SELECT count(*) FROM jobs WHERE end_time IS NOT NULL"),
                sql.number("SELECT count(*) FROM schedules"),
                sql.records(TokenRecord.parser(), "SELECT record FROM tokens").stream()
                        .filter(token -> token.getRevokeTime() == 0)
                        .count(),
                sql.records(NodeRecord.parser(), "SELECT record FROM nodes ORDER BY name").stream()
                        .filter(node -> !node.hasPilot())
                        .toList()));
    }

    @Override
    public void close() {
        sql.close();
    }

    private long liveJobsIn(JobState state) throws SQLException, IOException {
        return sql.number("SELECT count(*) FROM jobs WHERE end_time IS NULL AND state = ?", state.getNumber());
    }

    private void append(Changes changes) throws SQLException, IOException {
        rows.apply(changes, rows.appliedBatch() + 1);
    }
}
