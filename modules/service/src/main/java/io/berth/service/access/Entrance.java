package io.berth.service.access;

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
        Optional<SiteCertificate> siteCertificate,
        BrowserGuard browsers,
        boolean identifiesPeers) {

    public static Entrance prepare(Home home, Settings settings, NodeKeys keys, String account) {
        ApiAccess access = settings.access();
        boolean encrypts = access.encrypts(settings.membership());
        Optional<SiteCertificate> site = encrypts && !access.certFile().isEmpty()
                ? Optional.of(new SiteCertificate(beside(home, access.certFile()), beside(home, access.keyFile())))
                : Optional.empty();
        KeyCertOptions presented = site.map(SiteCertificate::keyCertOptions).orElseGet(keys::keyCertOptions);
        return new Entrance(
                home,
                access,
                OwnerToken.open(home.tokenFile(), account),
                new LocalCredentials(System::nanoTime),
                keys.authority(),
                encrypts ? Optional.of(tls(home, access, presented)) : Optional.empty(),
                site,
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

    private static HttpServerOptions tls(Home home, ApiAccess access, KeyCertOptions presented) {
        HttpServerOptions options = new HttpServerOptions()
                .setSsl(true)
                .setUseAlpn(true)
                .setEnabledSecureTransportProtocols(Set.of("TLSv1.2", "TLSv1.3"))
                .setKeyCertOptions(presented);
        if (!access.caFile().isEmpty()) {
            List<X509Certificate> authorities = PemFiles.certificates(beside(home, access.caFile()));
            options.setTrustOptions(TrustOptions.wrap(TlsManagers.trusting(authorities)))
                    .setClientAuth(ClientAuth.REQUIRED);
        }
        return options;
    }

    private static Path beside(Home home, String file) {
        return home.configFile().resolveSibling(file);
    }
}
