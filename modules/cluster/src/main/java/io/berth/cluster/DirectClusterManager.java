package io.berth.cluster;

import com.google.common.base.Splitter;
import com.hazelcast.cluster.MembershipEvent;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.core.LifecycleEvent;
import io.berth.cluster.bus.Bus;
import io.vertx.core.Completable;
import io.vertx.core.spi.cluster.NodeInfo;
import io.vertx.core.spi.cluster.RegistrationInfo;
import io.vertx.core.spi.cluster.RegistrationListener;
import io.vertx.core.spi.cluster.RegistrationUpdateEvent;
import io.vertx.spi.cluster.hazelcast.HazelcastClusterManager;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Routes the event bus without Hazelcast's maps. A member's id holds its bus port, and an address holds the id of its
 * member, so the bus goes on working while partitions move, after a merge, and on a worker that has no master yet.
 */
final class DirectClusterManager extends HazelcastClusterManager {
    private volatile @Nullable NodeInfo own;
    private volatile @Nullable RegistrationListener routeCache;
    private final Set<String> routedAddresses = ConcurrentHashMap.newKeySet();

    DirectClusterManager(HazelcastInstance hazelcast) {
        super(hazelcast);
    }

    /** New at each start, so that nothing meant for one process reaches its successor. */
    static String newMemberId(String host, int busPort) {
        return UUID.randomUUID() + "/" + host + "/" + busPort;
    }

    @Override
    public void setNodeInfo(NodeInfo info, Completable<Void> done) {
        own = info;
        done.succeed();
    }

    @Override
    public synchronized @Nullable NodeInfo getNodeInfo() {
        return own;
    }

    @Override
    public void getNodeInfo(String member, Completable<NodeInfo> found) {
        List<String> parts = Splitter.on('/').splitToList(member);
        found.succeed(new NodeInfo(parts.get(1), Integer.parseInt(parts.get(2)), null));
    }

    @Override
    public void registrationListener(RegistrationListener listener) {
        super.registrationListener(listener);
        routeCache = listener;
    }

    @Override
    public void addRegistration(String address, RegistrationInfo registration, Completable<Void> done) {
        done.succeed();
    }

    @Override
    public void removeRegistration(String address, RegistrationInfo registration, Completable<Void> done) {
        done.succeed();
    }

    @Override
    public void getRegistrations(String address, Completable<List<RegistrationInfo>> found) {
        routedAddresses.add(address);
        found.succeed(List.of(new RegistrationInfo(Bus.memberOf(address), 0, false)));
    }

    /** Only so that the routes to departed members do not pile up. */
    @Override
    public void memberRemoved(MembershipEvent event) {
        String member = event.getMember().getAttribute(Badge.BUS_ID);
        RegistrationListener cache = routeCache;
        for (String address : List.copyOf(routedAddresses)) {
            if (cache != null && Bus.memberOf(address).equals(member) && routedAddresses.remove(address)) {
                cache.registrationsUpdated(new RegistrationUpdateEvent(address, List.of()));
            }
        }
    }

    @Override
    public void memberAdded(MembershipEvent event) {}

    @Override
    public void stateChanged(LifecycleEvent event) {}
}
