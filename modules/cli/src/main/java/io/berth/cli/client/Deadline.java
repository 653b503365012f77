package io.berth.cli.client;

import io.berth.config.Patience;
import java.time.Duration;

/** {@link Patience}, as {@link NodeStarter} names it. */
record Deadline(Patience patience) {
    static Deadline after(Duration length) {
        return new Deadline(Patience.of(length));
    }

    boolean pause(Duration interval) {
        return patience.pause(interval);
    }
}
