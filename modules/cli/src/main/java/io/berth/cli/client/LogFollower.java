package io.berth.cli.client;

import io.berth.api.BerthException;
import io.berth.api.v1.LogChunk;
import io.berth.api.v1.StreamLogsRequest;
import java.io.IOException;
import java.util.function.Consumer;

/** Reads a job's logs to their end across any number of broken connections, delivering each byte exactly once. */
public final class LogFollower {
    private final BerthClient client;
    private final Retry retry;
    private final StreamLogsRequest.Builder request;
    private boolean streamOpened;
    private boolean hadData;

    public LogFollower(BerthClient client, Retry retry, StreamLogsRequest request) {
        this.client = client;
        this.retry = retry;
        this.request = request.toBuilder();
    }

    public void follow(Consumer<LogChunk> chunks) {
        while (true) {
            try {
                streamOpened = false;
                hadData = false;
                client.streamLogs(request.build(), chunk -> {
                    chunks.accept(chunk);
                    advancePast(chunk);
                });
                retry.endOutage();
                return;
            } catch (BerthException failure) {
                // The node drops a reader that has stalled, as one behind a pager does. That is no outage.
                if (!(hadData && failure.getCause() instanceof IOException)) {
                    retry.pauseOrThrow(failure);
                }
            }
        }
    }

    private void advancePast(LogChunk chunk) {
        if (chunk.hasNext()) {
            request.clearTailLines().setResume(chunk.getNext());
        }
        // An empty opening chunk proves little: a stream that failed after it every time would be retried for ever.
        if (streamOpened || !chunk.getData().isEmpty()) {
            retry.endOutage();
        }
        streamOpened = true;
        hadData |= !chunk.getData().isEmpty();
    }
}
