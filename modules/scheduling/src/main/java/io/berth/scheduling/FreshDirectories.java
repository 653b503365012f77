package io.berth.scheduling;

import io.berth.scheduling.explain.Misfit;
import io.berth.scheduling.placement.Node;
import io.berth.scheduling.queue.Line;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A job may run in a fresh directory only once too few nodes are left that might have its caller's. */
final class FreshDirectories {
    private FreshDirectories() {}

    static boolean areAllowed(Job job, Nodes nodes) {
        if (job.spec().getCallerDirectory().isEmpty() || !job.spec().getCwd().isEmpty()) {
            return true;
        }
        int needed = job.tasksAtOnce();
        Line line = new Line(job.newTicket());
        Supplier<Stream<Node>> candidates = () -> Misfit.matching(line, nodes.all())
                .filter(node ->
                        !node.isLost() && !node.isDrained() && !job.exclusions().refusesOutright(node));
        boolean hasNoChoice = candidates.get().limit(needed + 1L).count() <= needed;
        return hasNoChoice
                || candidates
                                .get()
                                .filter(node -> !job.exclusions().lacksDirectory(node))
                                .limit(needed)
                                .count()
                        < needed;
    }
}
