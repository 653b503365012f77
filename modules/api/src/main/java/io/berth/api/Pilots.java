package io.berth.api;

import java.util.Optional;

/** What a pilot, its bridge and the rest of the cluster agree on. */
public final class Pilots {
    public static final String ROLE = "pilot";
    public static final String SERVICE = "berth.internal.Bridge";
    public static final String METHOD = "Join";

    /** Of one message from a pilot. */
    public static final int MESSAGE_BYTES = 4 << 20;

    /** At once on one pilot, so that a report of all their ends fits in a message. */
    public static final int TASKS = 512;

    /** A pilot reports every few seconds and is answered, so a stream that is silent for this long is dead. */
    public static final int SILENCE_SECONDS = 45;

    private Pilots() {}

    /** The id of the pool's node, if this is the node id of a pilot. */
    public static Optional<String> poolNodeOf(String nodeId) {
        int slash = nodeId.indexOf('/');
        return slash < 0 ? Optional.empty() : Optional.of(nodeId.substring(0, slash));
    }

    /** The name in a pilot's node id. */
    public static String nameIn(String nodeId) {
        return nodeId.substring(nodeId.indexOf('/') + 1);
    }
}
