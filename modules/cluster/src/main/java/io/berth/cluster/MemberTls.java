package io.berth.cluster;

import com.hazelcast.client.impl.ClientEngine;
import com.hazelcast.client.impl.NoOpClientEngine;
import com.hazelcast.instance.EndpointQualifier;
import com.hazelcast.instance.impl.DefaultNodeContext;
import com.hazelcast.instance.impl.DefaultNodeExtension;
import com.hazelcast.instance.impl.Node;
import com.hazelcast.instance.impl.NodeExtension;
import com.hazelcast.internal.networking.Channel;
import com.hazelcast.internal.networking.ChannelInitializer;
import com.hazelcast.internal.server.ServerConnection;
import com.hazelcast.internal.server.ServerContext;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * Puts mutual TLS under every connection of a Hazelcast member, whichever protocol it goes on to speak. The Community
 * edition has no TLS and no authentication, so this uses its internal API; the module's tests guard an upgrade.
 */
final class MemberTls extends DefaultNodeContext {
    /** More than the longest record that the JDK accepts, encrypted or not. */
    static final int BUFFER_BYTES = 40 << 10;

    private final SSLContext context;
    private final Handshakes handshakes;
    private final Map<ServerConnection, SSLEngine> connections = new ConcurrentHashMap<>();
    private volatile @Nullable Node node;

    MemberTls(NodeKeys keys, Duration handshakeTimeout) {
        this.context = keys.sslContext();
        this.handshakes = new Handshakes(handshakeTimeout);
        keys.onRevocations(() -> connections.forEach((connection, engine) -> {
            if (!keys.trust().stillTrusts(engine)) {
                connection.close("Its certificate is revoked", null);
            }
        }));
    }

    @Override
    public NodeExtension createNodeExtension(Node member) {
        node = member;
        return new DefaultNodeExtension(member) {
            /** Berth has no use for Hazelcast's own clients, whose protocol takes a thousand classes. */
            @Override
            public ClientEngine createClientEngine() {
                return new NoOpClientEngine();
            }

            @Override
            public Function<EndpointQualifier, ChannelInitializer> createChannelInitializerFn(ServerContext server) {
                return super.createChannelInitializerFn(server).andThen(stock -> channel -> secure(channel, stock));
            }
        };
    }

    /** What Hazelcast's split-brain handler does on its timer. It blocks, and does nothing except on a cluster's oldest member. */
    void mergeWithOtherClusters() {
        Node member = Objects.requireNonNull(node);
        if (member.isRunning()
                && member.getClusterService().isJoined()
                && member.isMaster()
                && member.getClusterService().getClusterState().isJoinAllowed()) {
            member.getJoiner().searchForOtherClusters();
        }
    }

    private void secure(Channel channel, ChannelInitializer stock) throws Exception {
        SSLEngine engine = newEngine(channel.isClientMode());
        ServerConnection connection =
                (ServerConnection) Objects.requireNonNull(channel.attributeMap().get(ServerConnection.class));
        Runnable ended = handshakes.begin(reason -> connection.close(reason, null));
        connections.put(connection, engine);
        channel.addCloseListener(closed -> {
            ended.run();
            connections.remove(connection);
        });

        TlsRefusal refusal = new TlsRefusal(engine, channel);
        TlsDecoder decoder = new TlsDecoder(engine, refusal, ended);
        channel.inboundPipeline().addLast(decoder);
        stock.initChannel(channel);
        channel.outboundPipeline().addLast(new TlsEncoder(engine, refusal, ended, decoder::peerHasSpoken));
    }

    private SSLEngine newEngine(boolean dialling) throws SSLException {
        SSLEngine engine = context.createSSLEngine();
        engine.setUseClientMode(dialling);
        engine.setNeedClientAuth(true);
        engine.setEnabledProtocols(new String[] {NodeKeys.TLS_VERSION});
        engine.beginHandshake();
        return engine;
    }
}
