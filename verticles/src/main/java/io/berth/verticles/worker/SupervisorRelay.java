package io.berth.verticles.worker;

import io.berth.api.records.AttemptStatus;
import io.berth.api.v1.Enforcement;
import io.berth.runner.Supervisor;
import io.vertx.core.Context;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Carries the supervisor's events to the worker's context, in order. The supervisor starts while the hardware is still
 * being probed, so its first events are held until the worker can use them.
 */
final class SupervisorRelay implements Supervisor.Listener {
    private final Context context;
    private final List<Consumer<Supervisor.Listener>> held = new ArrayList<>();
    private Supervisor.@Nullable Listener target;

    SupervisorRelay(Context context) {
        this.context = context;
    }

    /** Call it on the context. */
    void deliverTo(Supervisor.Listener listener) {
        target = listener;
        held.forEach(event -> event.accept(listener));
        held.clear();
    }

    @Override
    public void onConnected(List<AttemptStatus> all) {
        relay(listener -> listener.onConnected(all));
    }

    @Override
    public void onStatus(AttemptStatus status) {
        relay(listener -> listener.onStatus(status));
    }

    @Override
    public void onDisconnected(String why) {
        relay(listener -> listener.onDisconnected(why));
    }

    @Override
    public void onEnforcement(Enforcement enforcement) {
        relay(listener -> listener.onEnforcement(enforcement));
    }

    private void relay(Consumer<Supervisor.Listener> event) {
        context.runOnContext(turn -> {
            if (target == null) {
                held.add(event);
            } else {
                event.accept(target);
            }
        });
    }
}
