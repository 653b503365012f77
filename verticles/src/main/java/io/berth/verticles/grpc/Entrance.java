package io.berth.verticles.grpc;

import io.berth.cluster.NodeKeys;
import io.berth.config.ApiAccess;
import io.berth.config.Home;
import io.berth.config.PeerSocket;
import io.berth.config.PemFiles;
import io.berth.config.Settings;
import io.berth.config.TlsManagers;
import io.berth.service.OwnerToken;
import io.vertx.core.http.ClientAuth;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.KeyCertOptions;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.TrustOptions;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What decides who reaches the API, read before the node starts so that a bad file stops it early.
 *
 * @param tls how {@code ports.grpc} speaks TLS; empty if only this machine can reach it, and none was asked for
 * @param identifiesPeers whether the operating system's word is taken for who a local caller is
 */
public record Entrance(
        Home home,
        OwnerToken owner,
        X509Certificate authority,
        Optional<HttpServerOptions> tls,
        boolean identifiesPeers) {
    private static final int IDLE_SECONDS = 120;

    public static Entrance prepare(Home home, Settings settings, NodeKeys keys, String account) {
        ApiAccess access = settings.access();
        boolean encrypted = access.tls() || !settings.membership().isLoopbackOnly();
        return new Entrance(
                home,
                OwnerToken.open(home.tokenFile(), account),
                keys.authority(),
                encrypted ? Optional.of(tls(home, access, keys)) : Optional.empty(),
                account.equals(PeerSocket.ROOT));
    }

    private static HttpServerOptions tls(Home home, ApiAccess access, NodeKeys keys) {
        HttpServerOptions options = new HttpServerOptions()
                .setSsl(true)
                .setUseAlpn(true)
                .setEnabledSecureTransportProtocols(Set.of("TLSv1.2", "TLSv1.3"))
                .setIdleTimeout(IDLE_SECONDS)
                .setKeyCertOptions(access.certFile().isEmpty() ? clusters(keys) : sites(home, access));
        if (!access.caFile().isEmpty()) {
            List<X509Certificate> authorities = PemFiles.certificates(beside(home, access.caFile()));
            options.setTrustOptions(TrustOptions.wrap(TlsManagers.trusting(authorities)))
                    .setClientAuth(ClientAuth.REQUIRED);
        }
        return options;
    }

    /** With the authority's certificate too, of which a client has only the fingerprint. */
    private static KeyCertOptions clusters(NodeKeys keys) {
        PemKeyCertOptions own = keys.keyCertOptions();
        return new PemKeyCertOptions()
                .setKeyValue(own.getKeyValue())
                .setCertValue(own.getCertValue().copy().appendString(keys.authorityPem()));
    }

    private static KeyCertOptions sites(Home home, ApiAccess access) {
        return KeyCertOptions.wrap(TlsManagers.presenting(
                PemFiles.keyAndChain(beside(home, access.certFile()), beside(home, access.keyFile()))));
    }

    private static Path beside(Home home, String file) {
        return home.configFile().resolveSibling(file);
    }
}
