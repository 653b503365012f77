package io.berth.cluster.bus;

import com.google.protobuf.Message;

/** A place on the event bus, with the type that it takes, the type that it answers, and the member that serves it. */
public record Address<Q extends Message, A extends Message>(String name, Q request, A answer, Route route) {
    /** Chooses a member's id on the bus, or throws a refusal that says why there is none. */
    public interface Route {
        String choose(Routes routes);
    }

    /** On the leader. */
    public Address(String name, Q request, A answer) {
        this(name, request, answer, Routes::leader);
    }

    Address<Q, A> onNode(String nodeIdOrName) {
        return on(routes -> routes.node(nodeIdOrName));
    }

    Address<Q, A> on(Route other) {
        return new Address<>(name, request, answer, other);
    }
}
