package io.berth.cluster;

import com.google.common.collect.Maps;
import com.hazelcast.cluster.Member;
import com.hazelcast.cluster.MembershipEvent;
import com.hazelcast.cluster.MembershipListener;
import com.hazelcast.core.HazelcastInstance;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns Hazelcast's member list into the roster's view, whenever it changes. */
final class Views implements MembershipListener {
    private static final Logger LOG = LoggerFactory.getLogger(Views.class);

    private final HazelcastInstance hazelcast;
    private final Roster roster;
    private final NodeKeys keys;

    Views(HazelcastInstance hazelcast, Roster roster, NodeKeys keys) {
        this.hazelcast = hazelcast;
        this.roster = roster;
        this.keys = keys;
    }

    void follow() {
        hazelcast.getCluster().addMembershipListener(this);
        hazelcast.getLifecycleService().addLifecycleListener(event -> refresh());
        refresh();
    }

    @Override
    public void memberAdded(MembershipEvent event) {
        refresh();
    }

    @Override
    public void memberRemoved(MembershipEvent event) {
        refresh();
    }

    private synchronized void refresh() {
        if (!hazelcast.getLifecycleService().isRunning()) {
            return;
        }
        View before = roster.view();
        Map<String, Peer> known = Maps.uniqueIndex(before.peers(), Peer::busId);
        Set<Peer> peers = new LinkedHashSet<>();
        for (Member member : hazelcast.getCluster().getMembers()) {
            Peer peer = known.get(member.getAttribute(Badge.BUS_ID));
            peers.add(peer != null ? peer : Badge.read(member.getAttributes(), keys));
        }
        // In the middle of a merge the list may lack even this member.
        peers.add(before.self());
        View after = new View(before.self(), before.seats(), List.copyOf(peers));
        before.peers().stream()
                .filter(peer -> !peers.contains(peer))
                .forEach(peer -> LOG.info("{} has left", peer.name()));
        peers.stream()
                .filter(peer -> !known.containsKey(peer.busId()))
                .forEach(peer -> LOG.info("{} has joined, as {}", peer.name(), peer.role()));
        if (!after.equals(before)) {
            roster.see(after);
        }
    }
}
