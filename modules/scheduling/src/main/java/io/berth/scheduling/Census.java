package io.berth.scheduling;

import io.berth.api.bus.ClusterLoad;
import io.berth.api.v1.NodeState;
import io.berth.scheduling.placement.Node;

/** How loaded the cluster is. It reads every node, and no waiting job. */
final class Census {
    private Census() {}

    static ClusterLoad take(ClusterState state) {
        ClusterLoad.Builder load = ClusterLoad.newBuilder()
                .setWaitingJobs(state.waiting().all())
                .setMaxWaitingJobs(state.policy().maxQueueSize())
                .setWaitingGangs(state.waiting().gangs());
        for (Node node : state.nodes().all()) {
            int running = node.ledger().holdings().size();
            load.setRunningTasks(load.getRunningTasks() + running);
            boolean retired = node.isDrained() && node.state() == NodeState.UNREACHABLE && running == 0;
            if (!retired) {
                load.addWorkers(NodeViews.of(node, state));
            }
        }
        return load.build();
    }
}
