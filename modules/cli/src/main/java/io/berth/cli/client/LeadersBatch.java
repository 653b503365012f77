package io.berth.cli.client;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.v1.WatchEvent;
import io.berth.api.v1.WatchRequest;
import io.berth.config.Patience;
import java.time.Duration;
import java.util.OptionalLong;

/** Asks how far the cluster has committed. The first cursor of a watch names the next batch, once the leader has proved that it leads. */
public final class LeadersBatch {
    private static final WatchRequest FROM_NOW = WatchRequest.newBuilder()
            .setWithoutNodes(true)
            .setChangesOnly(true)
            .setIdsOnly(true)
            .build();

    /** Ends the watch, which would never end by itself. */
    private static final class Enough extends RuntimeException {
        private static final long serialVersionUID = 1L;

        final String cursor;

        Enough(String cursor) {
            this.cursor = cursor;
        }
    }

    private LeadersBatch() {}

    /** Empty if no leader answers in time. */
    public static OptionalLong ask(LocalNode node, Duration limit) {
        Patience patience = Patience.of(limit);
        try {
            new GrpcWeb(new LocalDestination(node))
                    .call("Watch", FROM_NOW.toByteArray(), WatchEvent.parser(), limit, event -> {
                        if (!event.getCursor().isEmpty() || patience.hasRunOut()) {
                            throw new Enough(event.getCursor());
                        }
                    });
        } catch (Enough seen) {
            if (!seen.cursor.isEmpty()) {
                return OptionalLong.of(Long.parseLong(seen.cursor.substring(0, seen.cursor.indexOf('-'))) - 1);
            }
        } catch (BerthException refusal) {
            if (refusal.code() != ErrorCode.UNAVAILABLE) {
                throw refusal;
            }
        }
        return OptionalLong.empty();
    }
}
