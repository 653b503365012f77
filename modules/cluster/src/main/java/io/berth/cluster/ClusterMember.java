package io.berth.cluster;

import static java.util.stream.Collectors.toMap;

import com.hazelcast.config.Config;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.core.LifecycleEvent;
import com.hazelcast.instance.impl.HazelcastInstanceFactory;
import io.berth.cluster.bus.Addresses;
import io.berth.cluster.bus.Bus;
import io.berth.config.ConfigException;
import io.berth.config.HostPort;
import io.berth.config.Role;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.eventbus.EventBusOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.spi.VertxMetricsFactory;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A Hazelcast member, lite on a worker, and the Vert.x that it clusters. Both listen on the given address alone, talk only to holders
 * of a certificate from the node's authority, and contact nobody else. Starting and closing block, so neither may be
 * called on an event loop.
 */
public final class ClusterMember implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(ClusterMember.class);

    private static final Duration HANDSHAKE_TIMEOUT = Duration.ofSeconds(10);
    private static final Duration START_TIMEOUT = Duration.ofMinutes(1);
    private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(10);

    /**
     * Verticles take them in turn, so with this many no client shares the scheduler's. Vert.x would start two for each
     * core, and a GPU server has hundreds of cores.
     */
    private static final int EVENT_LOOPS = 8;

    private static final int PING_MS = 2000;
    private static final int PONG_MS = 8000;
    private static final int CONNECT_MS = 3000;
    private static final int BLOCKED_THREAD_CHECK_MS = 5000;

    /**
     * A port of 0 asks for any free one.
     *
     * @param masters empty for a master that is its cluster's only one
     */
    public record Options(
            String nodeId,
            String name,
            Role role,
            Location location,
            int gossipPort,
            int busPort,
            List<HostPort> masters,
            NodeKeys keys) {}

    private final HazelcastInstance hazelcast;
    private final Vertx vertx;
    private final Roster roster;
    private final Bus bus;
    private final Rejoiner rejoiner;
    private final int gossipPort;
    private final int busPort;
    private volatile boolean closing;

    private ClusterMember(HazelcastInstance hazelcast, Vertx vertx, Roster roster, Rejoiner rejoiner, int busPort) {
        this.hazelcast = hazelcast;
        this.vertx = vertx;
        this.roster = roster;
        this.bus = new Bus(vertx, roster);
        this.rejoiner = rejoiner;
        this.gossipPort = hazelcast.getCluster().getLocalMember().getAddress().getPort();
        this.busPort = busPort;
    }

    /**
     * Joins the masters that answer, and goes on looking for the others. A port that cannot be had is a
     * {@link ConfigException} whose cause is a {@link BindException}. After any failure nothing is left running.
     */
    public static ClusterMember start(Options options, @Nullable VertxMetricsFactory metrics) {
        return start(options, metrics, HANDSHAKE_TIMEOUT);
    }

    static ClusterMember start(Options options) {
        return start(options, /* metrics= */ null);
    }

    static ClusterMember start(Options options, @Nullable VertxMetricsFactory metrics, Duration handshakeTimeout) {
        setProcessWideSwitches();
        int busPort = options.busPort() == 0 ? freePort(options.location()) : options.busPort();
        Roster roster = new Roster(firstView(options, busPort), System::nanoTime);
        List<HostPort> others = options.masters().stream()
                .filter(master -> roster.view().masterIn(master.toString()).isEmpty())
                .toList();
        MasterProbe probe = new MasterProbe(options.keys());
        knockFirst(others, probe, roster);
        MemberTls tls = new MemberTls(options.keys(), handshakeTimeout);
        HazelcastInstance hazelcast = startHazelcast(options, roster.view().self(), others, tls);
        try {
            UnusedTimers.stop(hazelcast);
            BusTls busTls = new BusTls(options.keys(), handshakeTimeout);
            Future<Vertx> starting = Vertx.builder()
                    .with(vertxOptions(options, busPort, busTls))
                    .withMetrics(metrics)
                    .withClusterManager(new DirectClusterManager(hazelcast))
                    .buildClustered()
                    .compose(busTls::open);
            Rejoiner rejoiner = new Rejoiner(roster, others, probe, tls::mergeWithOtherClusters);
            ClusterMember member =
                    new ClusterMember(hazelcast, await(starting, START_TIMEOUT), roster, rejoiner, busPort);
            member.follow(options.keys());
            return member;
        } catch (RuntimeException e) {
            hazelcast.getLifecycleService().terminate();
            throw explain(e, options.location().bind(), busPort, "ports.bus");
        }
    }

    public Vertx vertx() {
        return vertx;
    }

    public HazelcastInstance hazelcast() {
        return hazelcast;
    }

    public Bus bus() {
        return bus;
    }

    public Roster roster() {
        return roster;
    }

    /** Hazelcast stops by itself if a merge fails, and cannot be started again. */
    public void onStopped(Runnable listener) {
        hazelcast.getLifecycleService().addLifecycleListener(event -> {
            if (event.getState() == LifecycleEvent.LifecycleState.SHUTDOWN && !closing) {
                listener.run();
            }
        });
    }

    public int gossipPort() {
        return gossipPort;
    }

    public int busPort() {
        return busPort;
    }

    /** Vert.x goes first, since it needs Hazelcast to withdraw its addresses. */
    @Override
    public void close() {
        closing = true;
        rejoiner.close();
        try {
            await(vertx.close(), CLOSE_TIMEOUT);
        } catch (RuntimeException e) {
            log.warn("Vert.x did not close cleanly; leaving the cluster regardless", e);
        } finally {
            hazelcast.shutdown();
        }
    }

    private void follow(NodeKeys keys) {
        new Views(hazelcast, roster, keys).follow();
        await(
                bus.listen(Addresses.LEADER_NEWS, news -> {
                    if (roster.hear(news)) {
                        bus.send(Addresses.LEADER_CHANGED, Addresses.NOTHING);
                    }
                }),
                START_TIMEOUT);
        rejoiner.start();
    }

    private static View firstView(Options options, int busPort) {
        Location location = options.location();
        String seat = location.seat()
                .orElse(new HostPort(location.advertised(), options.gossipPort()))
                .toString();
        Peer self = new Peer(
                DirectClusterManager.newMemberId(location.advertised(), busPort),
                options.nodeId(),
                options.name(),
                options.role(),
                options.role().isMaster() ? seat : "");
        List<String> seats = options.masters().isEmpty()
                ? List.of(seat)
                : options.masters().stream().map(HostPort::toString).toList();
        return new View(self, seats, List.of(self));
    }

    /** A master that is away may come later. One that refuses this node never will. */
    private static void knockFirst(List<HostPort> masters, MasterProbe probe, Roster roster) {
        Map<HostPort, MasterProbe.Finding> findings =
                masters.parallelStream().collect(toMap(master -> master, master -> knockTwiceIfDropped(master, probe)));
        findings.forEach((master, finding) -> roster.noteTrouble(master.toString(), finding.clause));
        if (findings.containsValue(MasterProbe.Finding.ANSWERS)) {
            return;
        }
        for (HostPort master : masters) {
            if (findings.get(master) == MasterProbe.Finding.OTHER_CLUSTER) {
                throw new ConfigException(
                        "The master at " + master
                                + " belongs to another cluster than this node's certificate does. Run `berth nodes invite` there and `berth setup --join` here, or correct master_addr.");
            }
            if (findings.get(master) == MasterProbe.Finding.REFUSES_CERTIFICATE) {
                throw new ConfigException(
                        "The master at " + master
                                + " refuses this node's certificate: it was revoked, or its invite was withdrawn. Run `berth nodes invite` there and `berth setup --join` here.");
            }
        }
    }

    /** A refusal that was lost would leave Hazelcast trying to join for minutes. */
    private static MasterProbe.Finding knockTwiceIfDropped(HostPort master, MasterProbe probe) {
        MasterProbe.Finding first = probe.knock(master);
        return first == MasterProbe.Finding.HANGS_UP ? probe.knock(master) : first;
    }

    /** The port is part of the member's id, so it must be known before anything listens. */
    private static int freePort(Location location) {
        try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getByName(location.bind()))) {
            return probe.getLocalPort();
        } catch (IOException e) {
            throw ConfigException.cannot(
                    "listen on " + location.bind(), e, "Set bind_addr to one of this machine's addresses.");
        }
    }

    // These have no equivalent in the libraries' options.
    private static void setProcessWideSwitches() {
        // Netty's resolver opens a UDP socket on every interface.
        System.setProperty("vertx.disableDnsResolver", "true");
        // For the loggers that Hazelcast creates before it has read a configuration.
        System.setProperty("hazelcast.logging.type", "slf4j");
        // Vert.x passes keys through PKCS12 stores that never leave memory, and would stretch their dummy password.
        System.setProperty("keystore.pkcs12.keyPbeIterationCount", "1");
    }

    private static HazelcastInstance startHazelcast(Options options, Peer self, List<HostPort> seeds, MemberTls tls) {
        Config config = MemberConfig.create(
                        options.location(),
                        options.gossipPort(),
                        seeds.stream().map(HostPort::toString).toList())
                .setLiteMember(!options.role().isMaster());
        Badge.of(self, options.keys()).forEach(config.getMemberAttributeConfig()::setAttribute);
        try {
            return HazelcastInstanceFactory.newHazelcastInstance(config, /* instanceName= */ null, tls);
        } catch (RuntimeException e) {
            throw explain(e, options.location().bind(), options.gossipPort(), "ports.gossip");
        }
    }

    private static VertxOptions vertxOptions(Options options, int busPort, BusTls tls) {
        EventBusOptions bus = tls.closedOptions()
                .setHost(options.location().bind())
                .setPort(busPort)
                // A connection that a cut has stalled is dropped, rather than left to TCP's back-off.
                .setClusterPingInterval(PING_MS)
                .setClusterPingReplyInterval(PONG_MS)
                .setConnectTimeout(CONNECT_MS);
        // Either would leave a cache in the temporary directory after a crash.
        FileSystemOptions files =
                new FileSystemOptions().setFileCachingEnabled(false).setClassPathResolvingEnabled(false);
        return new VertxOptions()
                .setEventLoopPoolSize(EVENT_LOOPS)
                .setBlockedThreadCheckInterval(BLOCKED_THREAD_CHECK_MS)
                .setEventBusOptions(bus)
                .setFileSystemOptions(files);
    }

    private static RuntimeException explain(RuntimeException failure, String host, int port, String setting) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof BindException refusal) {
                return ConfigException.cannot(
                        "listen on port " + port + " of " + host,
                        refusal,
                        "Stop the program that has it, or set " + setting + " to another port (0 takes any free one).");
            }
        }
        return failure;
    }

    private static <T> T await(Future<T> future, Duration timeout) {
        try {
            return future.toCompletionStage().toCompletableFuture().get(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException e) {
            throw new IllegalStateException("Vert.x failed: " + e.getCause(), e);
        } catch (TimeoutException e) {
            throw new IllegalStateException("Vert.x did not answer within " + timeout.toSeconds() + " s", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while waiting for Vert.x", e);
        }
    }
}
