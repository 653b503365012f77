package io.berth.cli.client;

import io.berth.api.UserToken;
import io.berth.config.PemFiles;
import io.berth.config.TlsManagers;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.HostnameVerifier;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import javax.net.ssl.X509TrustManager;

/**
 * Believes a node in either of two ways. The cluster's own authority, known by its fingerprint, signs for nothing but
 * members, so any of its certificates will do at any address. Any other authority must have signed for the host's name.
 */
final class ServerTrust implements X509TrustManager, HostnameVerifier {
    private final Login login;

    ServerTrust(Login login) {
        this.login = login;
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String keyExchange) throws CertificateException {
        List<X509Certificate> authorities = clustersAuthority(chain)
                .map(List::of)
                .or(() -> login.caFile().map(PemFiles::certificates))
                .orElse(List.of());
        check(authorities, chain, keyExchange);
    }

    /** Asked only when the certificate lacks the host's name. */
    @Override
    public boolean verify(String host, SSLSession session) {
        try {
            // With that authority in the chain, checkServerTrusted has trusted no other.
            return clustersAuthority(session.getPeerCertificates()).isPresent();
        } catch (SSLPeerUnverifiedException e) {
            return false;
        }
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String keyExchange) throws CertificateException {
        throw new CertificateException("the command line serves nobody");
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
        return new X509Certificate[0];
    }

    private Optional<X509Certificate> clustersAuthority(Certificate[] chain) {
        return Stream.of(chain)
                .skip(1)
                .map(X509Certificate.class::cast)
                .filter(certificate -> UserToken.fingerprint(certificate).equals(login.authority()))
                .findFirst();
    }

    private static void check(List<X509Certificate> authorities, X509Certificate[] chain, String keyExchange)
            throws CertificateException {
        ((X509TrustManager) TlsManagers.trusting(authorities).getTrustManagers()[0])
                .checkServerTrusted(chain, keyExchange);
    }
}
