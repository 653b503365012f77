package io.berth.store;

import com.google.protobuf.ByteString;
import io.berth.api.records.CommandList;
import io.berth.api.records.Environment;
import io.berth.api.records.JobDraft;
import io.berth.api.records.JobRecord;
import io.berth.api.records.StoredJob;
import io.berth.api.records.TaskRecord;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.IntFunction;

/** Reads jobs and their tasks by key, within the caller's transaction. */
final class JobRows {
    private final Sql sql;

    JobRows(Sql sql) {
        this.sql = sql;
    }

    Optional<JobRecord> record(long id) throws SQLException, IOException {
        return sql.records(JobRecord.parser(), "SELECT record FROM jobs WHERE id = ?", id).stream()
                .findFirst();
    }

    /** An array comes without any, since it may have millions. */
    StoredJob withTasks(JobRecord job) throws SQLException, IOException {
        if (job.getSpec().hasArray()) {
            return StoredJob.newBuilder().setJob(job).build();
        }
        return StoredJob.newBuilder()
                .setJob(job)
                .addAllTasks(sql.records(
                        TaskRecord.parser(), "SELECT record FROM tasks WHERE job = ? ORDER BY task", job.getId()))
                .build();
    }

    JobDraft draft(JobRecord job) throws SQLException, IOException {
        JobDraft.Builder draft = JobDraft.newBuilder().setJob(job).setCommandLines(commandLines(job));
        Object digest = job.getSpec().getEnvironmentDigest().toByteArray();
        sql.records(Environment.parser(), "SELECT record FROM environments WHERE digest = ?", digest)
                .forEach(draft::setEnvironment);
        return draft.build();
    }

    /** The job's listed commands by index, to be asked for in rising order. Empty where there is none. */
    IntFunction<ByteString> listedCommands(JobRecord job) throws SQLException, IOException {
        ByteString lines = commandLines(job);
        return new IntFunction<>() {
            private int start;
            private int passed;

            @Override
            public ByteString apply(int index) {
                for (int at = start; at < lines.size(); at++) {
                    if (lines.byteAt(at) == '\n') {
                        if (passed == index) {
                            return lines.substring(start, at);
                        }
                        passed++;
                        start = at + 1;
                    }
                }
                return ByteString.EMPTY;
            }
        };
    }

    private ByteString commandLines(JobRecord job) throws SQLException, IOException {
        return sql.records(CommandList.parser(), "SELECT record FROM command_lists WHERE job = ?", job.getId()).stream()
                .map(CommandList::getLines)
                .findFirst()
                .orElse(ByteString.EMPTY);
    }
}
