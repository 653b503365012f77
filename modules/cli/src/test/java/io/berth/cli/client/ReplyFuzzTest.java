package io.berth.cli.client;

import static io.berth.testing.Guard.valueOrRefusal;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.BerthException;
import io.berth.api.v1.Job;
import io.berth.config.HostPort;
import io.berth.testing.Damage;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** The client against a port of this test's own, which answers with any bytes and hangs up. */
class ReplyFuzzTest {
    private static final Job JOB = Job.newBuilder().setId("7").build();
    private static final String HEAD = "HTTP/1.1 200 OK\r\nconnection: close\r\n";
    private static final String MESSAGE = frame(0, JOB.toByteString().toString(ISO_8859_1));
    private static final String SUCCESS = frame(0x80, "grpc-status: 0\r\n");
    private static final String CHUNKED =
            HEAD + "transfer-encoding: chunked\r\n\r\n" + chunk(MESSAGE) + chunk(SUCCESS) + chunk("");

    @Example
    void wholeReplyIsRead() throws IOException {
        assertThat(call(CHUNKED.getBytes(ISO_8859_1))).contains(List.of(JOB));
    }

    @Example
    void chunkOfAnImpossibleSizeIsRefused() throws IOException {
        for (String size : List.of("-1", "-7fffffff", "7fffffff", "ffffffff")) {
            assertThat(call(CHUNKED.replace(chunk(MESSAGE), size + "\r\n" + MESSAGE)
                            .getBytes(ISO_8859_1)))
                    .as(size)
                    .isEmpty();
        }
    }

    @Property(seed = "1")
    void callSucceedsOnlyWhereTheNodeSaysSo(@ForAll("replies") byte[] reply) throws IOException {
        if (call(reply).isPresent()) {
            assertThat(new String(reply, ISO_8859_1)).containsIgnoringCase("grpc-status");
        }
    }

    @Provide
    Arbitrary<byte[]> replies() {
        return Damage.toBytes(
                CHUNKED,
                HEAD + "content-length: " + (MESSAGE + SUCCESS).length() + "\r\n\r\n" + MESSAGE + SUCCESS,
                HEAD + "\r\n" + MESSAGE + frame(0x80, "grpc-status:5\r\ngrpc-message:NOT_FOUND:%20no%20job\r\n"),
                HEAD + "grpc-status: 14\r\ngrpc-message: %C3%A9\r\n\r\n",
                "HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 401 No\r\nwww-authenticate: Basic realm=\"a\"\r\n\r\n");
    }

    private static Optional<List<Job>> call(byte[] reply) throws IOException {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Thread node = new Thread(() -> answer(server, reply));
            node.setDaemon(true);
            node.start();
            GrpcWeb client = new GrpcWeb(
                    new OnePort(new HostPort(server.getInetAddress().getHostAddress(), server.getLocalPort())));
            return valueOrRefusal(BerthException.class, () -> {
                List<Job> jobs = new ArrayList<>();
                client.call("GetJob", new byte[0], Job.parser(), Duration.ofMinutes(1), jobs::add);
                return jobs;
            });
        }
    }

    private static void answer(ServerSocket server, byte[] reply) {
        try (Socket socket = server.accept()) {
            socket.getOutputStream().write(reply);
            socket.shutdownOutput();
            // Closing with the request unread would reset the connection.
            socket.getInputStream().transferTo(OutputStream.nullOutputStream());
        } catch (IOException clientLeft) {
            // As it may, at the first byte that makes no sense.
        }
    }

    private static String frame(int flags, String payload) {
        return (char) flags + "\0\0\0" + (char) payload.length() + payload;
    }

    private static String chunk(String bytes) {
        return Integer.toHexString(bytes.length()) + "\r\n" + bytes + "\r\n";
    }

    private record OnePort(HostPort address) implements Destination {
        @Override
        public List<Target> targets() {
            return List.of(new Target(address, Optional.empty(), () -> "token"));
        }

        @Override
        public void passOver(Target target) {}

        @Override
        public boolean mayRecover() {
            return false;
        }
    }
}
