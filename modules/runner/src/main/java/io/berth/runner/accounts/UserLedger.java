package io.berth.runner.accounts;

import io.berth.api.records.AttemptId;
import io.berth.api.records.AttemptStatus;
import io.berth.runner.os.Uptime;
import io.berth.runner.server.Journal;
import io.berth.runner.wire.AttemptState;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One account's attempts, journaled where the user cannot reach, so that a restarted daemon knows which GPUs are held
 * whatever the user's supervisor says. Results are not journaled: the supervisor repeats them. The accounts' lock
 * guards it.
 */
final class UserLedger {
    private static final Logger LOG = LoggerFactory.getLogger(UserLedger.class);
    private static final String HIGHEST_JOB = "highest-job";

    private final Map<AttemptId, UserAttempt> attempts = new LinkedHashMap<>();
    private final Path records;
    private final Journal journal;
    private long highestJobId;

    UserLedger(Path records) throws IOException {
        this.records = records;
        this.journal = new Journal(records, LOG::warn);
        this.highestJobId = highestJobId(records);
        for (AttemptState state : journal.recover()) {
            attempts.put(state.getStatus().getId(), UserAttempt.recovered(state, Uptime.millis()));
        }
    }

    /** From root's record and not from the names of the logs, which the user could choose. */
    static long highestJobId(Path records) throws IOException {
        Path file = records.resolve(HIGHEST_JOB);
        byte[] bytes = Files.exists(file) ? Files.readAllBytes(file) : new byte[0];
        return bytes.length == Long.BYTES ? ByteBuffer.wrap(bytes).getLong() : 0;
    }

    Optional<UserAttempt> find(AttemptId id) {
        return Optional.ofNullable(attempts.get(id));
    }

    List<AttemptStatus> statuses() {
        return attempts.values().stream().map(UserAttempt::status).toList();
    }

    List<UserAttempt> running() {
        return attempts.values().stream().filter(attempt -> !attempt.hasEnded()).toList();
    }

    /** If it throws, the attempt is held in memory only, and must not be started. */
    void add(UserAttempt attempt) throws IOException {
        attempts.put(attempt.id(), attempt);
        if (attempt.id().getJob() > highestJobId) {
            byte[] id = ByteBuffer.allocate(Long.BYTES)
                    .putLong(attempt.id().getJob())
                    .array();
            Files.write(records.resolve(HIGHEST_JOB), id, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            highestJobId = attempt.id().getJob();
        }
        if (!journal.record(attempt.state())) {
            throw new IOException(journal.lastFailure());
        }
    }

    void onChanged(UserAttempt attempt) {
        if (!attempt.hasEnded()) {
            journal.record(attempt.state());
        }
    }

    void forget(AttemptId id) {
        attempts.remove(id);
        journal.forget(id);
    }

    void catchUp() {
        if (journal.isBehind()) {
            journal.catchUp();
        }
    }
}
