package io.berth.cluster;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.Optional;

/**
 * The members that one of them can see, at one moment. Majorities count the list of seats, never the members.
 *
 * @param seats the list of masters
 * @param peers oldest first, this member included
 */
public record View(Peer self, List<String> seats, List<Peer> peers) {
    public View {
        seats = List.copyOf(seats);
        peers = List.copyOf(peers);
    }

    /** The youngest, since a restarted master's last process may not have been dropped yet. */
    public Optional<Peer> masterIn(String seat) {
        if (self.seat().equals(seat)) {
            return Optional.of(self);
        }
        // A worker may know the only master by another of its addresses.
        boolean onlySeat = seats.size() == 1;
        return Lists.reverse(peers).stream()
                .filter(peer ->
                        peer.role().isMaster() && (onlySeat || peer.seat().equals(seat)))
                .findFirst();
    }

    /** Oldest first. */
    public List<Peer> masters() {
        List<Peer> seated =
                seats.stream().flatMap(seat -> masterIn(seat).stream()).toList();
        return peers.stream().filter(seated::contains).toList();
    }

    public List<String> emptySeats() {
        return seats.stream().filter(seat -> masterIn(seat).isEmpty()).toList();
    }

    public boolean hasMajority() {
        return masters().size() > seats.size() / 2;
    }

    /** A cluster of one. */
    public boolean isAlone() {
        return seats.size() == 1 && peers.size() == 1;
    }

    public boolean hasMaster(String busId) {
        return peers.stream()
                .anyMatch(peer -> peer.role().isMaster() && peer.busId().equals(busId));
    }

    /** An older member that has this one's name or id. */
    public Optional<Peer> twin() {
        return peers.stream()
                .takeWhile(peer -> !peer.busId().equals(self.busId()))
                .filter(peer -> peer.name().equals(self.name()) || peer.nodeId().equals(self.nodeId()))
                .findFirst();
    }
}
