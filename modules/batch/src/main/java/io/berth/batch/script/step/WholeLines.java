package io.berth.batch.script.step;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;

/** Passes one task's stream on a line at a time, so that the tasks of a step do not cut into each other's lines. */
final class WholeLines implements Task.Sink {
    private static final int LONGEST_HELD_BYTES = 64 << 10;

    private final OutputStream shared;
    private final byte[] label;
    private final boolean unbuffered;
    private final ByteArrayOutputStream held = new ByteArrayOutputStream();
    private boolean atLineStart = true;

    WholeLines(OutputStream shared, String label, boolean unbuffered) {
        this.shared = shared;
        this.label = label.getBytes(StandardCharsets.UTF_8);
        this.unbuffered = unbuffered;
    }

    @Override
    public synchronized void write(byte[] bytes) throws IOException {
        int end = bytes.length;
        // A progress bar ends its lines with a carriage return.
        while (!unbuffered && end > 0 && bytes[end - 1] != '\n' && bytes[end - 1] != '\r') {
            end--;
        }
        hold(bytes, 0, end);
        if (end > 0 || held.size() > LONGEST_HELD_BYTES) {
            flush();
        }
        hold(bytes, end, bytes.length);
    }

    synchronized void flush() throws IOException {
        synchronized (shared) {
            held.writeTo(shared);
        }
        held.reset();
    }

    private void hold(byte[] bytes, int from, int to) {
        if (label.length == 0) {
            held.write(bytes, from, to - from);
            return;
        }
        for (int at = from; at < to; at++) {
            if (atLineStart) {
                held.writeBytes(label);
            }
            held.write(bytes[at]);
            atLineStart = bytes[at] == '\n';
        }
    }
}
