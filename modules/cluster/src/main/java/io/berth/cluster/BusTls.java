package io.berth.cluster;

import io.netty.channel.Channel;
import io.netty.channel.group.ChannelGroup;
import io.netty.handler.ssl.SslHandler;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.eventbus.EventBusOptions;
import io.vertx.core.http.ClientAuth;
import io.vertx.core.net.ClientSSLOptions;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.NetServer;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.PemTrustOptions;
import io.vertx.core.net.SSLOptions;
import io.vertx.core.net.ServerSSLOptions;
import io.vertx.core.net.TrustOptions;
import io.vertx.core.net.impl.tcp.NetServerImpl;
import java.lang.reflect.Field;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * Puts mutual TLS under the event bus. Vert.x copies the bus's options through JSON, which drops key and trust managers,
 * and offers no way to its connections. So this reads its private fields; the module's tests guard an upgrade.
 */
final class BusTls {
    private final NodeKeys keys;
    private final Duration handshakeTimeout;

    BusTls(NodeKeys keys, Duration handshakeTimeout) {
        this.keys = keys;
        this.handshakeTimeout = handshakeTimeout;
    }

    /** With these the bus trusts no other node's certificate, until {@link #open}. */
    EventBusOptions closedOptions() {
        Identity own = keys.identity();
        Buffer certificate = Buffer.buffer(own.certificatePem());
        return new EventBusOptions()
                .setSsl(true)
                .setClientAuth(ClientAuth.REQUIRED)
                .setKeyCertOptions(new PemKeyCertOptions()
                        .addKeyValue(Buffer.buffer(own.keyPem()))
                        .addCertValue(certificate))
                .setTrustOptions(new PemTrustOptions().addCertValue(certificate))
                // The default is true, whatever the trust options say.
                .setTrustAll(false);
    }

    Future<Vertx> open(Vertx vertx) {
        NetServer server = (NetServer) field(vertx.eventBus(), "server");
        NetClient client = (NetClient) field(vertx.eventBus(), "client");
        List<ChannelGroup> connections = List.of(
                (ChannelGroup) field(field(NetServerImpl.class, server, "channelHandler"), "group"),
                (ChannelGroup) field(client, "channelGroup"));
        // One by one, since a group's own close() shuts its server down.
        keys.onRevocations(() -> connections.stream()
                .flatMap(Set::stream)
                .filter(this::isDistrusted)
                .forEach(connection -> {
                    var unused = connection.close();
                }));
        return Future.all(
                        server.updateSSLOptions(secure(new ServerSSLOptions().setClientAuth(ClientAuth.REQUIRED))),
                        client.updateSSLOptions(secure(new ClientSSLOptions().setHostnameVerificationAlgorithm(""))))
                .map(vertx);
    }

    private <T extends SSLOptions> T secure(T options) {
        options.setKeyCertOptions(keys.keyCertOptions())
                .setTrustOptions(TrustOptions.wrap(keys.trust()))
                .setEnabledSecureTransportProtocols(Set.of(NodeKeys.TLS_VERSION))
                .setSslHandshakeTimeout(handshakeTimeout.toMillis())
                .setSslHandshakeTimeoutUnit(TimeUnit.MILLISECONDS);
        return options;
    }

    private boolean isDistrusted(Channel connection) {
        SslHandler tls = connection.pipeline().get(SslHandler.class);
        return tls != null && !keys.trust().stillTrusts(tls.engine());
    }

    private static Object field(Object owner, String name) {
        return field(owner.getClass(), owner, name);
    }

    private static Object field(Class<?> type, Object owner, String name) {
        try {
            Field field = type.getDeclaredField(name);
            field.setAccessible(true);
            return field.get(owner);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("This is not the release of Vert.x that Berth was built with", e);
        }
    }
}
