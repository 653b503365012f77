package io.berth.service;

import io.berth.cluster.NodeKeys;
import io.berth.config.ApiAccess;
import io.berth.config.Home;
import io.berth.config.PeerSocket;
import io.berth.config.PemFiles;
import io.berth.config.Settings;
import io.berth.config.TlsManagers;
import io.berth.service.transport.BrowserGuard;
import io.vertx.core.http.ClientAuth;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.KeyCertOptions;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.TrustOptions;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What decides who reaches the API, read before the node starts so that a bad file stops it early.
 *
 * @param tls how {@code ports.grpc} speaks TLS, if it does
 * @param identifiesPeers whether the operating system's word is taken for who a local caller is
 */
public record Entrance(
        Home home,
        ApiAccess access,
        OwnerToken owner,
        LocalCredentials local,
        X509Certificate authority,
        Optional<HttpServerOptions> tls,
        BrowserGuard browsers,
        boolean identifiesPeers) {

    public static Entrance prepare(Home home, Settings settings, NodeKeys keys, String account) {
        ApiAccess access = settings.access();

        return new Entrance(
                home,
                access,
                OwnerToken.open(home.tokenFile(), account),
                new LocalCredentials(System::nanoTime),
                keys.authority(),
                access.encrypts(settings.membership()) ? Optional.of(tls(home, access, keys)) : Optional.empty(),
                new BrowserGuard(names(settings)),
                PeerSocket.isOfferedBy(account));
    }

    public Sessions sessions() {
        return new Sessions(owner, Clock.systemUTC());
    }

    private static List<String> names(Settings settings) {
        List<String> names = new ArrayList<>(settings.access().webHosts());
        names.add(settings.nodeName());
        settings.membership().advertiseAddress().ifPresent(names::add);
        settings.membership().masters().forEach(master -> names.add(master.host()));
        return names;
    }

    private static HttpServerOptions tls(Home home, ApiAccess access, NodeKeys keys) {
        HttpServerOptions options = new HttpServerOptions()
                .setSsl(true)
                .setUseAlpn(true)
                .setEnabledSecureTransportProtocols(Set.of("TLSv1.2", "TLSv1.3"))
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
