package io.berth.batch;

import io.berth.config.BatchKind;
import io.berth.config.BatchSite;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Answers the command lines that a test has set, refuses the others as a usage error, and writes all down. */
final class FakeCommands implements CommandRunner {
    static final BatchSite NO_SITE = new BatchSite("", "", List.of());

    final List<String> lines = new ArrayList<>();
    private final Map<String, Reply> replies = new HashMap<>();

    FakeCommands on(String line, String stdout) {
        return on(line, 0, stdout, "");
    }

    FakeCommands on(String line, int exitCode, String stdout, String stderr) {
        replies.put(line, new Reply(line.replaceFirst(" .*", ""), exitCode, stdout, stderr));
        return this;
    }

    BatchSystem as(BatchKind kind) {
        return BatchSystem.of(kind, NO_SITE, "ann", this);
    }

    @Override
    public Reply run(Command command) {
        String line = String.join(" ", command.words());
        lines.add(line);
        return replies.getOrDefault(line, new Reply(command.program(), 2, "", "usage: not " + line));
    }
}
