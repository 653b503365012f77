package io.berth.scheduling;

import io.berth.scheduling.explain.Misfit;
import io.berth.scheduling.placement.Node;
import io.berth.scheduling.placement.Nodes;
import io.berth.scheduling.queue.Line;
import java.util.stream.Stream;

/** A job may run in a fresh directory only once too few nodes are left that might have its caller's. */
final class FreshDirectories {
    private FreshDirectories() {}

    static boolean areAllowed(Job job, Nodes nodes) {
        if (job.spec().getCallerDirectory().isEmpty() || !job.spec().getCwd().isEmpty()) {
            return true;
        }
        boolean hasNoChoice =
                candidates(job, nodes).limit(job.tasksAtOnce() + 1L).count() <= job.tasksAtOnce();
        return hasNoChoice || (job.exclusions().anyLacksDirectory() && areTheLastResort(job, nodes));
    }

    static boolean areTheLastResort(Job job, Nodes nodes) {
        return candidates(job, nodes)
                        .filter(node -> !job.exclusions().lacksDirectory(node))
                        .limit(job.tasksAtOnce())
                        .count()
                < job.tasksAtOnce();
    }

    private static Stream<Node> candidates(Job job, Nodes nodes) {
        return Misfit.matching(new Line(job.newTicket()), nodes.all())
                .filter(node ->
                        !node.isLost() && !node.isDrained() && !job.exclusions().refusesOutright(node));
    }
}
