package io.berth.service.transport;

import io.vertx.core.Future;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Bounds the memory that all of a port's clients tie up together. When it is spent, the oldest shares are taken back by
 * force: a client that keeps up holds none for long, so those belong to the ones that have stalled. One event loop owns it.
 */
public final class ByteBudget {
    /** What holding anything costs, so that tiny messages count too. */
    private static final int OVERHEAD_BYTES = 512;

    private final long limit;
    private final Set<Share> oldestFirst = new LinkedHashSet<>();
    private long spent;

    public ByteBudget(long limit) {
        this.limit = limit;
    }

    /** {@code evict} must make the client's bytes garbage, as closing its connection does. */
    public Share share(Runnable evict) {
        return new Share(evict);
    }

    /** Counts the bytes for as long as the work takes. */
    public Future<Void> during(long bytes, Runnable evict, Supplier<Future<Void>> work) {
        Share share = share(evict);
        share.add(bytes);
        return Future.succeededFuture().compose(ready -> work.get()).andThen(done -> share.release());
    }

    public final class Share {
        private final Runnable evict;
        private long held;

        private Share(Runnable evict) {
            this.evict = evict;
        }

        public void add(long bytes) {
            long cost = oldestFirst.add(this) ? bytes + OVERHEAD_BYTES : bytes;
            held += cost;
            spent += cost;
            while (spent > limit) {
                Share oldest = oldestFirst.iterator().next();
                oldest.release();
                oldest.evict.run();
            }
        }

        /** It may be added to again, and is then the youngest. */
        public void release() {
            oldestFirst.remove(this);
            spent -= held;
            held = 0;
        }
    }
}
