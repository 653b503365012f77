package io.berth.cluster.bus;

import java.util.List;

/**
 * The members that messages can be sent to, by their ids on the bus. Safe on any thread. Where there is no such member,
 * a method throws a {@link io.berth.api.BerthException} that says why.
 */
public interface Routes {
    /** For a bus that is not clustered. */
    Routes ALONE = new Routes() {};

    default String self() {
        return "";
    }

    default String leader() {
        return self();
    }

    default String node(String idOrName) {
        return self();
    }

    /** By its place in the list of masters. */
    default String master(int index) {
        return self();
    }

    default List<String> everyone() {
        return List.of(self());
    }

    /** The listener is called on any thread, after a member has come or gone. */
    default void onChange(Runnable listener) {}
}
