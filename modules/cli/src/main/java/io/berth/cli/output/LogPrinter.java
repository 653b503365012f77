package io.berth.cli.output;

import io.berth.api.v1.LogChunk;
import io.berth.api.v1.LogStream;
import java.util.function.Consumer;

/** Passes a job's bytes on unchanged and at once, each stream to its own. */
public record LogPrinter(Terminal terminal) implements Consumer<LogChunk> {
    @Override
    public void accept(LogChunk chunk) {
        if (!chunk.getNotice().isEmpty()) {
            terminal.say(chunk.getNotice());
        }
        if (chunk.getStream() == LogStream.STDERR) {
            terminal.writeStderr(chunk.getData().toByteArray());
        } else {
            terminal.writeStdout(chunk.getData().toByteArray());
        }
    }
}
