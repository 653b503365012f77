package io.berth.runner.server;

import io.berth.api.records.AttemptId;
import io.berth.runner.wire.AttemptState;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Consumer;

/** Stages what a test cannot bring about for real, such as a reboot, in the journal of a dead supervisor. */
public final class Journals {
    private Journals() {}

    public static void edit(Path directory, Consumer<AttemptState.Builder> change) throws IOException {
        Journal journal = new Journal(directory, new OutputFile(directory)::print);
        for (AttemptState state : journal.recover()) {
            AttemptState.Builder changed = state.toBuilder();
            change.accept(changed);
            journal.record(changed.build());
        }
    }

    public static AttemptState stateOf(Path directory, AttemptId id) throws IOException {
        return new Journal(directory, halfWritten -> {})
                .recover().stream()
                        .filter(state -> state.getStatus().getId().equals(id))
                        .findFirst()
                        .orElse(AttemptState.getDefaultInstance());
    }
}
