package io.berth.runner.server;

import io.berth.runner.link.Revision;
import io.berth.runner.wire.Report;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the supervisor tells its daemon. While there is none it is dropped, since a greeting repeats it all. The lock of {@link Attempts} guards it. */
final class DaemonNews {
    /** An attempt that ends sooner is reported once, and so costs the cluster one commit less. */
    private static final long START_NEWS_MILLIS = 25;

    /** When each start that the daemon has yet to hear of is due to be reported, earliest first. */
    private final Map<Attempt, Long> unreportedStarts = new LinkedHashMap<>();

    private @Nullable Consumer<Report> daemon;

    boolean isPresent() {
        return daemon != null;
    }

    void greet(Consumer<Report> newcomer, Collection<Attempt> known) {
        daemon = newcomer;
        known.forEach(attempt -> tell(Report.newBuilder().setKnown(attempt.status())));
        tell(Report.newBuilder().setReady(true).setRevision(Revision.CURRENT));
    }

    void onLeft() {
        daemon = null;
    }

    void tell(Report.Builder report) {
        if (daemon != null) {
            daemon.accept(report.build());
        }
    }

    void report(Attempt attempt) {
        unreportedStarts.remove(attempt);
        tell(Report.newBuilder().setChanged(attempt.status()));
    }

    /** Returns when {@link #reportStartsDueBy} must be called for it. */
    long reportStartSoon(Attempt attempt, long now) {
        unreportedStarts.put(attempt, now + START_NEWS_MILLIS);
        return now + START_NEWS_MILLIS;
    }

    /** Returns when the next is due. */
    long reportStartsDueBy(long now) {
        while (!unreportedStarts.isEmpty()) {
            Map.Entry<Attempt, Long> earliest =
                    unreportedStarts.entrySet().iterator().next();
            if (earliest.getValue() > now) {
                return earliest.getValue();
            }
            report(earliest.getKey());
        }
        return Attempt.NEVER;
    }
}
