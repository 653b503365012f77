package io.berth.service.transport;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Limits;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpConnection;
import java.util.HashSet;
import java.util.Set;

/** Bounds a port's connections. One event loop owns it. */
public final class Connections {
    public static final int IDLE_SECONDS = 120;

    /** This many beyond the limit are kept for long enough to be told why. Any more are closed at once. */
    private static final int TOLD_WHY = 256;

    private static final long TELLING_MS = 5000;

    private final Vertx vertx;
    private final Set<HttpConnection> excess = new HashSet<>();
    private int admitted;

    public Connections(Vertx vertx) {
        this.vertx = vertx;
    }

    public void onOpened(HttpConnection connection) {
        Link link = new Link(connection);
        if (admitted < Limits.CONNECTIONS) {
            admitted++;
            link.onClosed(() -> admitted--);
        } else if (excess.size() < TOLD_WHY) {
            excess.add(connection);
            link.onClosed(() -> excess.remove(connection));
            vertx.setTimer(TELLING_MS, fired -> link.drop());
        } else {
            link.drop();
        }
    }

    public void requireAdmitted(HttpConnection connection) {
        if (excess.contains(connection)) {
            throw new BerthException(
                    ErrorCode.UNAVAILABLE,
                    "the node has its limit of " + Limits.CONNECTIONS
                            + " connections on this port. Try again in a moment.");
        }
    }
}
