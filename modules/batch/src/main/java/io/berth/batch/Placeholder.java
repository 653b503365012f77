package io.berth.batch;

import io.berth.api.Ids;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/** The batch job that holds one attempt's cores. Only the volatile fields and the future are shared between threads. */
final class Placeholder {
    final Bookings.Need need;

    /** Unique, since a submission that is cut short leaves nothing else to find the job by. */
    final String name;

    final CompletableFuture<Void> started = new CompletableFuture<>();

    /** Whether the batch system may have it. Even then the id is empty if it never told. */
    boolean submitted;

    String id = "";
    boolean cancelled;

    /** Of one that has no id and was not found by name: the sweep that looks for it a last time. Otherwise 0. */
    long lastSearch;

    /** Why it has not started, as far as is known. */
    volatile String remark = "";

    /** One from before a restart is neither kept alive nor removed until the supervisor has said what runs. */
    volatile boolean wanted;

    volatile boolean released;

    private Placeholder(Bookings.Need need, String name) {
        this.need = need;
        this.name = name;
    }

    static Placeholder of(Bookings.Need need) {
        String tag = UUID.randomUUID().toString().substring(0, 6);
        Placeholder placeholder = new Placeholder(need, "berth-shadow-" + Ids.format(need.attempt()) + "-" + tag);
        placeholder.wanted = true;
        return placeholder;
    }

    static Placeholder recovered(Bookings.Need need, String name, String id) {
        Placeholder placeholder = new Placeholder(need, name);
        placeholder.submitted = true;
        placeholder.id = id;
        placeholder.started.complete(null);
        return placeholder;
    }

    boolean isAwaited() {
        return !released && !started.isDone();
    }

    /** Does nothing to one that has started. */
    void giveUp(String why) {
        if (started.completeExceptionally(new BatchException(why))) {
            released = true;
        }
    }

    /** As it follows "its". */
    String title() {
        return id.isEmpty() ? "placeholder" : "placeholder " + id;
    }
}
