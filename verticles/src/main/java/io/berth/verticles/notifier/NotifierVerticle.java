package io.berth.verticles.notifier;

import io.berth.api.v1.Job;
import io.berth.cluster.bus.Bus;
import io.berth.cluster.bus.Events;
import io.berth.config.JobEndHooks;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.util.ArrayList;
import java.util.List;

/**
 * Tells the configured hooks about each job that ends. Every hook has a queue and threads of its own, so one that is
 * slow delays nothing else.
 */
public final class NotifierVerticle extends VerticleBase {
    private final Bus bus;
    private final List<NoticeQueue> queues = new ArrayList<>();

    public NotifierVerticle(Bus bus, JobEndHooks hooks) {
        this.bus = bus;
        hooks.webhook()
                .map(url -> new Webhook(url, hooks.timeout(), Webhook.BACK_OFFS))
                .ifPresent(hook -> queues.add(new NoticeQueue(hook)));
        hooks.command()
                .map(line -> new CommandHook(line, hooks.timeout(), System.getenv()))
                .ifPresent(hook -> queues.add(new NoticeQueue(hook)));
    }

    @Override
    public Future<?> start() {
        return bus.listen(Events.JOBS_ENDED, ended -> ended.getJobsList().forEach(this::notifyOf));
    }

    @Override
    public Future<?> stop() {
        return Future.join(queues.stream().map(this::close).toList());
    }

    private void notifyOf(Job job) {
        queues.forEach(queue -> queue.offer(job));
    }

    private Future<?> close(NoticeQueue queue) {
        return vertx.executeBlocking(
                () -> {
                    queue.close();
                    return null;
                },
                /* ordered= */ false);
    }
}
