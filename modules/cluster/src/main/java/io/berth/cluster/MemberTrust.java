package io.berth.cluster;

import io.berth.config.TlsManagers;
import java.net.Socket;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.function.Predicate;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.X509ExtendedTrustManager;
import javax.net.ssl.X509TrustManager;

/** Decides who is a member: the holder of a certificate from the authority that has not been revoked. */
final class MemberTrust extends X509ExtendedTrustManager {
    private final X509TrustManager authority;
    private final Predicate<X509Certificate> isShunned;

    MemberTrust(X509Certificate authority, Predicate<X509Certificate> isShunned) {
        this.authority =
                (X509TrustManager) TlsManagers.trusting(List.of(authority)).getTrustManagers()[0];
        this.isShunned = isShunned;
    }

    /** False also during the handshake, whose check may have come just before a revocation. */
    boolean stillTrusts(SSLEngine connection) {
        try {
            return !isShunned.test((X509Certificate) connection.getSession().getPeerCertificates()[0]);
        } catch (SSLPeerUnverifiedException unfinished) {
            return false;
        }
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType) throws CertificateException {
        authority.checkClientTrusted(chain, authType);
        requireUnrevoked(chain[0]);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType) throws CertificateException {
        authority.checkServerTrusted(chain, authType);
        requireUnrevoked(chain[0]);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
            throws CertificateException {
        preventResumption(engine.getHandshakeSession());
        checkClientTrusted(chain, authType);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
            throws CertificateException {
        preventResumption(engine.getHandshakeSession());
        checkServerTrusted(chain, authType);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType, Socket socket)
            throws CertificateException {
        preventResumption(((SSLSocket) socket).getHandshakeSession());
        checkClientTrusted(chain, authType);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType, Socket socket)
            throws CertificateException {
        preventResumption(((SSLSocket) socket).getHandshakeSession());
        checkServerTrusted(chain, authType);
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
        return authority.getAcceptedIssuers();
    }

    /** A resumed session shows no certificate, so it would outlast a revocation. */
    private static void preventResumption(SSLSession session) {
        session.invalidate();
    }

    private void requireUnrevoked(X509Certificate peer) throws CertificateException {
        if (isShunned.test(peer)) {
            throw new CertificateException(
                    "The certificate of " + Subject.of(peer).name() + " is revoked");
        }
    }
}
