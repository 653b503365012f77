package io.berth.cluster;

import com.hazelcast.config.Config;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.instance.impl.HazelcastInstanceFactory;
import io.berth.config.ConfigException;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.eventbus.EventBusOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.ClientAuth;
import io.vertx.spi.cluster.hazelcast.HazelcastClusterManager;
import java.net.BindException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A Hazelcast data member and the Vert.x that it clusters. Both listen on the given address alone, talk only to holders
 * of a certificate from the node's authority, and contact nobody else. Starting and closing block, so neither may be
 * called on an event loop.
 */
public final class ClusterMember implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(ClusterMember.class);

    private static final Duration HANDSHAKE_TIMEOUT = Duration.ofSeconds(10);
    private static final Duration START_TIMEOUT = Duration.ofMinutes(1);
    private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(10);

    /** Vert.x would start two for each core, and a GPU server has hundreds of cores. */
    private static final int EVENT_LOOPS = 4;

    /** {@code host} is an IP address. A port of 0 asks for any free one. */
    public record Options(String host, int gossipPort, int busPort, NodeKeys keys) {}

    private final HazelcastInstance hazelcast;
    private final Vertx vertx;
    private final int gossipPort;
    private final int busPort;

    private ClusterMember(HazelcastInstance hazelcast, Vertx vertx, int busPort) {
        this.hazelcast = hazelcast;
        this.vertx = vertx;
        this.gossipPort = hazelcast.getCluster().getLocalMember().getAddress().getPort();
        this.busPort = busPort;
    }

    /**
     * Starts a cluster of one. A port that cannot be had is a {@link ConfigException} whose cause is a
     * {@link BindException}. After any failure nothing is left running.
     */
    public static ClusterMember start(Options options) {
        return start(options, List.of(), HANDSHAKE_TIMEOUT);
    }

    static ClusterMember start(Options options, List<String> seeds, Duration handshakeTimeout) {
        setProcessWideSwitches();
        HazelcastInstance hazelcast = startHazelcast(options, seeds, handshakeTimeout);
        try {
            HazelcastClusterManager manager = new HazelcastClusterManager(hazelcast);
            Future<Vertx> starting = Vertx.builder()
                    .with(vertxOptions(options, handshakeTimeout))
                    .withClusterManager(manager)
                    .buildClustered();
            Vertx vertx = await(starting, START_TIMEOUT);
            return new ClusterMember(hazelcast, vertx, manager.getNodeInfo().port());
        } catch (RuntimeException e) {
            hazelcast.getLifecycleService().terminate();
            throw explain(e, options.host(), options.busPort(), "ports.bus");
        }
    }

    public Vertx vertx() {
        return vertx;
    }

    public HazelcastInstance hazelcast() {
        return hazelcast;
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
        try {
            await(vertx.close(), CLOSE_TIMEOUT);
        } catch (RuntimeException e) {
            log.warn("Vert.x did not close cleanly; leaving the cluster regardless", e);
        } finally {
            hazelcast.shutdown();
        }
    }

    // These have no equivalent in the libraries' options.
    private static void setProcessWideSwitches() {
        // Netty's resolver opens a UDP socket on every interface.
        System.setProperty("vertx.disableDnsResolver", "true");
        // For the loggers that Hazelcast creates before it has read a configuration.
        System.setProperty("hazelcast.logging.type", "slf4j");
    }

    private static HazelcastInstance startHazelcast(Options options, List<String> seeds, Duration handshakeTimeout) {
        Config config = MemberConfig.create(options.host(), options.gossipPort(), seeds);
        try {
            return HazelcastInstanceFactory.newHazelcastInstance(
                    config, /* instanceName= */ null, new MemberTls(options.keys(), handshakeTimeout));
        } catch (RuntimeException e) {
            throw explain(e, options.host(), options.gossipPort(), "ports.gossip");
        }
    }

    private static VertxOptions vertxOptions(Options options, Duration handshakeTimeout) {
        EventBusOptions bus = new EventBusOptions()
                .setHost(options.host())
                .setPort(options.busPort())
                .setSsl(true)
                .setEnabledSecureTransportProtocols(Set.of(NodeKeys.TLS_VERSION))
                .setSslHandshakeTimeout(handshakeTimeout.toMillis())
                .setSslHandshakeTimeoutUnit(TimeUnit.MILLISECONDS)
                .setClientAuth(ClientAuth.REQUIRED)
                .setKeyCertOptions(options.keys().keyCertOptions())
                .setTrustOptions(options.keys().trustOptions())
                // The default is true, whatever the trust options say.
                .setTrustAll(false);
        // Either would leave a cache in the temporary directory after a crash.
        FileSystemOptions files =
                new FileSystemOptions().setFileCachingEnabled(false).setClassPathResolvingEnabled(false);
        return new VertxOptions()
                .setEventLoopPoolSize(EVENT_LOOPS)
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
