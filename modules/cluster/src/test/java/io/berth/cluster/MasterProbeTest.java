package io.berth.cluster;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.cluster.MasterProbe.Finding;
import io.berth.config.HostPort;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MasterProbeTest {
    private interface Answer {
        void give(Socket caller) throws IOException;
    }

    @TempDir
    Path directory;

    @Test
    void aMasterThatDiesMidwayIsNotTakenForAnotherService() throws IOException {
        NodeKeys keys = NodeKeys.loadOrCreate(directory, "a");

        assertThat(knock(keys, caller -> caller.setSoLinger(true, 0))).isEqualTo(Finding.HANGS_UP);
        assertThat(knock(keys, MasterProbeTest::endAndListen)).isEqualTo(Finding.HANGS_UP);
        assertThat(knock(keys, caller -> {
                    secure(keys, caller).getInputStream().readNBytes(3);
                    endAndListen(caller);
                }))
                .isEqualTo(Finding.HANGS_UP);
    }

    @Test
    void aWebServerIsAnotherService() throws IOException {
        assertThat(knock(NodeKeys.loadOrCreate(directory, "a"), caller -> {
                    caller.getOutputStream().write("HTTP/1.1 400 Bad Request\r\n\r\n".getBytes(US_ASCII));
                    endAndListen(caller);
                }))
                .isEqualTo(Finding.OTHER_SERVICE);
    }

    @Test
    void aMasterWhoseClockIsDaysAheadIsNotTakenForAnotherClusters() throws IOException {
        NodeKeys keys = NodeKeys.loadOrCreate(directory, "a");
        NodeKeys ahead = NodeKeys.loadOrCreate(directory, "b", Instant.now().plus(Duration.ofDays(3)));

        assertThat(knock(keys, caller -> secure(ahead, caller).startHandshake()))
                .isEqualTo(Finding.OUT_OF_DATE);
    }

    private static SSLSocket secure(NodeKeys keys, Socket caller) throws IOException {
        return (SSLSocket) keys.sslContext().getSocketFactory().createSocket(caller, null, false);
    }

    /** A close with bytes unread would be a reset. */
    private static void endAndListen(Socket caller) throws IOException {
        caller.shutdownOutput();
        caller.getInputStream().readAllBytes();
    }

    private static Finding knock(NodeKeys keys, Answer answer) throws IOException {
        try (ServerSocket port = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            CompletableFuture<Finding> finding = CompletableFuture.supplyAsync(
                    () -> new MasterProbe(keys).knock(new HostPort(Members.HOST, port.getLocalPort())));
            try (Socket caller = port.accept()) {
                answer.give(caller);
            } catch (IOException probeLeft) {
                // It has seen enough.
            }
            return finding.join();
        }
    }
}
