package io.berth.cluster;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.bus.LeaderNews;
import io.berth.api.v1.Ad;
import io.berth.api.v1.Node;
import io.berth.api.v1.NodeState;
import io.berth.cluster.bus.Routes;
import io.berth.config.Role;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/** Who is in the cluster and who leads it, as far as this member knows. Safe on any thread. */
public final class Roster implements Routes {
    /** A master that has sent no news for this long is no longer taken to lead, or to be trying. */
    private static final long NEWS_HOLDS_FOR_NANOS = TimeUnit.SECONDS.toNanos(6);

    private record Heard(LeaderNews news, long nanoTime) {}

    private final LongSupplier nanoTime;
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
    private final Map<String, Heard> heardByMember = new ConcurrentHashMap<>();
    private final Map<String, String> troubleBySeat = new ConcurrentHashMap<>();
    private final Map<String, Peer> lastMasterBySeat = new ConcurrentHashMap<>();
    private volatile View view;
    private volatile long latestEpoch;

    Roster(View view, LongSupplier nanoTime) {
        this.view = view;
        this.nanoTime = nanoTime;
    }

    public View view() {
        return view;
    }

    /** Returns whether the news is of a leader, or an epoch, that this member was not following. */
    public synchronized boolean hear(LeaderNews news) {
        Optional<LeaderNews> before = leading();
        if (view.hasMaster(news.getMember())) {
            heardByMember.put(news.getMember(), new Heard(news, nanoTime.getAsLong()));
        }
        Optional<LeaderNews> after = leading();
        after.ifPresent(leader -> latestEpoch = leader.getEpoch());
        return after.isPresent() && !after.equals(before);
    }

    public Optional<LeaderNews> leading() {
        return freshNews().filter(news -> news.getEpoch() > 0).max(Comparator.comparingLong(LeaderNews::getEpoch));
    }

    /** Whether some other master leads, or is trying to. */
    public boolean isContested() {
        return freshNews()
                .anyMatch(news -> !news.getMember().equals(self()) && (news.getEpoch() > 0 || news.getClaiming()));
    }

    /** Whose IMaps are to be read. It throws if there is no leader to vouch for them. */
    public long epoch() {
        leader();
        return latestEpoch;
    }

    @Override
    public String self() {
        return view.self().busId();
    }

    /** An only master is always asked, so that history can be read while, say, its disk is full. */
    @Override
    public String leader() {
        View now = view;
        return leading()
                .map(LeaderNews::getMember)
                .or(() -> now.seats().size() == 1
                        ? now.masterIn(now.seats().get(0)).map(Peer::busId)
                        : Optional.empty())
                .orElseThrow(this::noLeader);
    }

    @Override
    public String node(String idOrName) {
        View now = view;
        return Stream.concat(Stream.of(now.self()), Lists.reverse(now.peers()).stream())
                .filter(peer -> peer.nodeId().equals(idOrName) || peer.name().equals(idOrName))
                .map(Peer::busId)
                .findFirst()
                .orElseThrow(() -> unavailable("that node cannot be reached. `berth nodes` shows its state."));
    }

    @Override
    public String master(int index) {
        View now = view;
        String seat = now.seats().get(index);
        return now.masterIn(seat).map(Peer::busId).orElseThrow(() -> unavailable(describeEmpty(seat) + "."));
    }

    @Override
    public List<String> everyone() {
        return view.peers().stream().map(Peer::busId).toList();
    }

    @Override
    public void onChange(Runnable listener) {
        listeners.add(listener);
    }

    public BerthException noLeader() {
        View now = view;
        if (!now.hasMajority()) {
            String missing = now.emptySeats().stream().map(this::describeEmpty).collect(joining("; "));
            int seats = now.seats().size();
            return unavailable(
                    seats == 1
                            ? missing + "."
                            : now.self().name() + " can reach " + now.masters().size() + " of the " + seats
                                    + " masters, and nothing can be read or changed without " + (seats / 2 + 1) + ": "
                                    + missing + ".");
        }
        return freshNews()
                .flatMap(news -> BerthException.parse(news.getProblem()).stream())
                .findFirst()
                .orElseGet(() -> unavailable("the masters are choosing a leader. Try again in a moment."));
    }

    /** The masters as the API shows them. One that is also a worker has a fuller view in the IMaps. */
    public List<Node> masterViews() {
        View now = view;
        return now.seats().stream().map(seat -> viewOf(seat, now)).toList();
    }

    private Node viewOf(String seat, View now) {
        String leader = leading().map(LeaderNews::getMember).orElse("");
        Optional<Peer> present = now.masterIn(seat);
        Optional<Peer> known = present.or(() -> Optional.ofNullable(lastMasterBySeat.get(seat)));
        String name = known.map(Peer::name).orElse(seat);
        boolean votes = freshNews()
                .anyMatch(news -> news.getVotes() && present.map(Peer::busId).equals(Optional.of(news.getMember())));
        NodeState state = present.isEmpty() ? NodeState.UNREACHABLE : votes ? NodeState.READY : NodeState.BLOCKED;
        return Node.newBuilder()
                .setName(name)
                .setAd(Ad.newBuilder().setName(name))
                .setRole(known.map(Peer::role).orElse(Role.MASTER).toString())
                .setState(state)
                .setReason(
                        present.isEmpty()
                                ? describeEmpty(seat)
                                : votes ? "" : "its disk does not count towards a majority yet")
                .setLeader(present.map(Peer::busId).equals(Optional.of(leader)))
                .build();
    }

    void see(View changed) {
        view = changed;
        heardByMember.keySet().removeIf(member -> !changed.hasMaster(member));
        changed.seats()
                .forEach(seat -> changed.masterIn(seat).ifPresent(master -> {
                    lastMasterBySeat.put(seat, master);
                    troubleBySeat.remove(seat);
                }));
        listeners.forEach(Runnable::run);
    }

    /** Returns whether that is news. The trouble is a clause, such as "refuses connections". */
    boolean noteTrouble(String seat, String trouble) {
        return !trouble.equals(troubleBySeat.put(seat, trouble));
    }

    private String describeEmpty(String seat) {
        return "the master at " + seat + " " + troubleBySeat.getOrDefault(seat, "cannot be reached");
    }

    private Stream<LeaderNews> freshNews() {
        long now = nanoTime.getAsLong();
        return heardByMember.values().stream()
                .filter(heard -> now - heard.nanoTime() < NEWS_HOLDS_FOR_NANOS)
                .map(Heard::news);
    }

    private static BerthException unavailable(String sentence) {
        return new BerthException(ErrorCode.UNAVAILABLE, sentence);
    }
}
