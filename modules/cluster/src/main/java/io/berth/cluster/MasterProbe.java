package io.berth.cluster;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.base.Throwables;
import io.berth.config.HostPort;
import java.io.EOFException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateExpiredException;
import java.security.cert.CertificateNotYetValidException;
import java.util.Arrays;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;

/** Knocks on a master's gossip port, because Hazelcast never says why it could not join. It blocks. */
public final class MasterProbe {
    private static final int TIMEOUT_MS = 3000;

    /** What a Hazelcast member says first, and answers with. */
    private static final byte[] GREETING = "HZC".getBytes(US_ASCII);

    /** The JDK tells of an alert only in words. */
    private static final Pattern CERTIFICATE_ALERT = Pattern.compile("Received fatal alert: \\w*certificate");

    public enum Finding {
        ANSWERS("answers, and is being joined"),
        NO_SUCH_HOST("has a name that does not resolve (check master_addr)"),
        REFUSES("refuses connections (is Berth running there, with that port and a bind_addr?)"),
        SILENT("does not answer (check master_addr, the network and any firewall)"),
        HANGS_UP(
                "closes the connection without a word (it may be stopping; if that lasts, check the port in master_addr)"),
        OUT_OF_DATE("has a certificate that has expired or is not valid yet (check both machines' clocks)"),
        OTHER_CLUSTER("belongs to another cluster than this node's certificate (join with an invite from it)"),
        REFUSES_CERTIFICATE(
                "refuses this node's certificate, which was revoked or has expired (join with a new invite)"),
        OTHER_SERVICE("is not a gossip port of Berth (check the port in master_addr)");

        public final String clause;

        Finding(String clause) {
            this.clause = clause;
        }
    }

    private final SSLContext context;

    public MasterProbe(NodeKeys keys) {
        this.context = keys.sslContext();
    }

    public Finding knock(HostPort master) {
        try (Socket socket = new Socket()) {
            socket.connect(new InetSocketAddress(master.host(), master.port()), TIMEOUT_MS);
            socket.setSoTimeout(TIMEOUT_MS);
            return greet(socket, master);
        } catch (UnknownHostException e) {
            return Finding.NO_SUCH_HOST;
        } catch (ConnectException e) {
            return Finding.REFUSES;
        } catch (IOException e) {
            // A reset can overtake the connection itself, and has no class of its own.
            return String.valueOf(e.getMessage()).contains("reset") ? Finding.HANGS_UP : Finding.SILENT;
        }
    }

    private Finding greet(Socket plain, HostPort master) {
        try (Socket socket = context.getSocketFactory().createSocket(plain, master.host(), master.port(), true)) {
            socket.getOutputStream().write(GREETING);
            byte[] answer = socket.getInputStream().readNBytes(GREETING.length);
            if (answer.length == 0) {
                return Finding.HANGS_UP;
            }
            return Arrays.equals(answer, GREETING) ? Finding.ANSWERS : Finding.OTHER_SERVICE;
        } catch (IOException failure) {
            return explain(failure);
        }
    }

    private static Finding explain(IOException failure) {
        if (comesOf(failure, CertificateExpiredException.class)
                || comesOf(failure, CertificateNotYetValidException.class)) {
            return Finding.OUT_OF_DATE;
        }
        if (comesOf(failure, CertificateException.class)) {
            return Finding.OTHER_CLUSTER;
        }
        if (CERTIFICATE_ALERT.matcher(String.valueOf(failure.getMessage())).find()) {
            return Finding.REFUSES_CERTIFICATE;
        }
        if (comesOf(failure, SocketTimeoutException.class)) {
            return Finding.SILENT;
        }
        boolean hungUp = comesOf(failure, SocketException.class) || comesOf(failure, EOFException.class);
        return hungUp ? Finding.HANGS_UP : Finding.OTHER_SERVICE;
    }

    private static boolean comesOf(IOException failure, Class<? extends Exception> cause) {
        return Throwables.getCausalChain(failure).stream().anyMatch(cause::isInstance);
    }
}
