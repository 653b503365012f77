package io.berth.cli.client;

import java.util.List;

/** This machine's node, looked up afresh for each call. */
record LocalDestination(LocalNode node) implements Destination {
    @Override
    public List<Target> targets() {
        return List.of(node.target());
    }

    @Override
    public void passOver(Target target) {
        // There is no other.
    }

    @Override
    public boolean mayRecover() {
        return node.isRunning();
    }
}
