package io.berth.cli.client;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.config.Durations;
import io.berth.config.HostPort;
import io.berth.config.PemFiles;
import java.io.IOException;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;

/** A login's side of TLS. Any thread may call. */
final class ClientTls {

    private final ServerTrust trust;
    private final ClientKey key;
    private final SSLSocketFactory sockets;

    ClientTls(Login login) {
        // Read now, so that a bad file is not mistaken for a bad node.
        login.caFile().ifPresent(PemFiles::certificates);
        this.trust = new ServerTrust(login);
        this.key = new ClientKey(login.certFile()
                .map(cert -> PemFiles.keyAndChain(cert, login.keyFile().orElse(cert))));
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(new KeyManager[] {key}, new TrustManager[] {trust}, null);
            this.sockets = context.getSocketFactory();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This Java runtime cannot do TLS", e);
        }
        // Or the first connection makes the JDK's own, and reads all of the system's authorities for nothing.
        HttpsURLConnection.setDefaultSSLSocketFactory(sockets);
    }

    /** Returns once the node has been verified. Nothing of the call has been sent by then. */
    void connect(HttpsURLConnection connection, Duration patience) throws IOException {
        connection.setSSLSocketFactory(sockets);
        connection.setHostnameVerifier(trust);
        FutureTask<Boolean> handshake = new FutureTask<>(() -> {
            connection.connect();
            return true;
        });
        Thread thread = new Thread(handshake, "berth-handshake");
        thread.setDaemon(true);
        thread.start();
        try {
            handshake.get(patience.toSeconds(), TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
        } catch (TimeoutException e) {
            throw new SocketTimeoutException("no TLS handshake in " + Durations.format(patience));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException(e);
        }
    }

    /** Empty unless the failure may be that one side did not believe the other. */
    Optional<BerthException> distrust(HostPort node, IOException failure) {
        String message = String.valueOf(failure.getMessage());
        if (failure.getCause() instanceof CertificateException cause) {
            return refusal("the certificate of " + node + " is not to be trusted ("
                    + innermost(cause).getMessage()
                    + "), so the token was not sent. Use a token from that cluster's `berth token create`,"
                    + " or name the site's authority with `berth login --ca-file`.");
        }
        if (message.contains("HTTPS hostname")) {
            return refusal("the certificate of " + node + " is not for " + node.host()
                    + ", so the token was not sent. Log in with a name that the certificate holds.");
        }
        if (key.wasMissed()) {
            return refusal(
                    node + " requires a client certificate. Give one with `berth login --cert-file --key-file`.");
        }
        // In TLS 1.3 the node judges a certificate after the client's handshake is over, and its verdict can be lost.
        boolean absent = failure instanceof ConnectException || failure instanceof SocketTimeoutException;
        if (key.wasOffered() && !absent) {
            return Optional.of(
                    new BerthException(
                            ErrorCode.UNAVAILABLE,
                            node + " dropped the connection (" + message
                                    + "). If that persists, check that your client certificate is current and from the site's authority."));
        }
        return message.matches("(?s).*Received fatal alert: (\\w*certificate|unknown_ca|handshake_failure).*")
                ? refusal(
                        node + " refused the connection (" + message
                                + "). If you gave a client certificate, check that it is current and from the site's authority.")
                : Optional.empty();
    }

    private static Throwable innermost(Throwable failure) {
        return failure.getCause() == null ? failure : innermost(failure.getCause());
    }

    private static Optional<BerthException> refusal(String sentence) {
        return Optional.of(new BerthException(ErrorCode.UNAUTHENTICATED, sentence));
    }
}
