package io.berth.runner.link;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.runner.os.Transport;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class LoopbackTransportTest {
    @TempDir
    Path directory;

    private final ExecutorService threads = Executors.newCachedThreadPool();

    @AfterEach
    void endThreads() {
        threads.shutdownNow();
    }

    @Test
    void daemonGetsThroughPastWrongAndSilentCallers() throws Exception {
        LoopbackTransport transport = new LoopbackTransport(directory);
        Transport.Acceptor acceptor = transport.listen();
        Future<ByteChannel> accepted = threads.submit(acceptor::accept);
        int port = ByteBuffer.wrap(Files.readAllBytes(transport.file())).getInt();
        List<Socket> callers = new ArrayList<>();
        try {
            for (int count = 0; count <= Doorkeeper.MAX_WAITING; count++) {
                callers.add(new Socket(InetAddress.getLoopbackAddress(), port));
            }
            Socket wrong = callers.get(Doorkeeper.MAX_WAITING);
            wrong.getOutputStream().write(new byte[LoopbackTransport.SECRET_BYTES]);
            assertThat(wrong.getInputStream().read()).isEqualTo(-1);
            assertThat(callers.get(0).getInputStream().read())
                    .as("the oldest silent one")
                    .isEqualTo(-1);

            try (ByteChannel daemon = transport.connect();
                    ByteChannel supervisor = accepted.get()) {
                daemon.write(ByteBuffer.wrap(new byte[] {7}));
                assertThat(Channels.newInputStream(supervisor).read()).isEqualTo(7);
            }
        } finally {
            for (Socket caller : callers) {
                caller.close();
            }
        }
        assertThat(Files.getPosixFilePermissions(transport.file()))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @Test
    void anotherProgramOnADeadSupervisorsPortIsNotTakenForIt() throws Exception {
        LoopbackTransport transport = new LoopbackTransport(directory);
        try (ServerSocket other = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            byte[] published = new byte[Integer.BYTES + 2 * LoopbackTransport.SECRET_BYTES];
            new Random(1).nextBytes(published);
            Files.write(
                    transport.file(),
                    ByteBuffer.wrap(published).putInt(other.getLocalPort()).array());
            Future<Long> echoed = threads.submit(() -> {
                try (Socket caller = other.accept()) {
                    return caller.getInputStream().transferTo(caller.getOutputStream());
                }
            });

            assertThatThrownBy(transport::connect).hasMessageContaining("is not this node's supervisor");
            assertThat(echoed.get()).isEqualTo(LoopbackTransport.SECRET_BYTES);
        }
    }

    @Test
    void fileThatIsHalfWrittenMeansThatNobodyListens() throws IOException {
        LoopbackTransport transport = new LoopbackTransport(directory);
        Files.write(transport.file(), new byte[3]);

        assertThatThrownBy(transport::connect).isInstanceOf(IOException.class).hasMessageEndingWith("is damaged");
    }
}
