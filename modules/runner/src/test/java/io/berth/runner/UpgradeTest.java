package io.berth.runner;

import static io.berth.runner.StandInDaemon.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.api.Ids;
import io.berth.api.records.AttemptId;
import io.berth.api.records.AttemptStatus;
import io.berth.api.records.Exit;
import io.berth.runner.link.Connection;
import io.berth.runner.os.Duplex;
import io.berth.runner.posix.UnixSocketTransport;
import io.berth.runner.wire.Report;
import io.berth.runner.wire.Request;
import java.io.EOFException;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A stand-in greets the daemon as the supervisor of an earlier release does. */
class UpgradeTest {
    private static final AttemptId OLD_JOB = Ids.attempt(100, 0, 1);

    @TempDir
    Path home;

    @Test
    void outdatedSupervisorIsKeptForItsJobsAndThenReplaced() throws IOException {
        try (TestNode node = new TestNode(home)) {
            try (Connection daemon = greet(
                    node,
                    List.of(AttemptStatus.newBuilder().setId(OLD_JOB).setPid(1).build()))) {
                await().until(() -> !node.greetings.isEmpty());
                AttemptId second = node.launch(node.command("true"));
                daemon.send(ended(OLD_JOB));
                node.awaitEnd(OLD_JOB);
                node.supervisor().forget(OLD_JOB);

                assertThat(node.supervisor().isOutdated()).isTrue();
                assertThat(daemon.receive(Request.parser()).hasEnforce()).isTrue();
                assertThat(daemon.receive(Request.parser()).getLaunch().getId()).isEqualTo(second);
                assertThat(daemon.receive(Request.parser()).getForget()).isEqualTo(OLD_JOB);

                daemon.send(ended(second));

                assertThatThrownBy(() -> daemon.receive(Request.parser())).isInstanceOf(EOFException.class);
                assertThat(node.reportsOf(second)).hasSize(1);
            }
            assertReplaced(node);
        }
    }

    @Test
    void idleOneIsReplacedAtOnce() throws IOException {
        try (TestNode node = new TestNode(home);
                Connection daemon = greet(node, List.of())) {
            assertThatThrownBy(() -> daemon.receive(Request.parser())).isInstanceOf(EOFException.class);
            assertReplaced(node);
        }
    }

    private static void assertReplaced(TestNode node) {
        assertThat(node.enforcement().getMemory()).isNotEmpty();
        assertThat(node.supervisor().isOutdated()).isFalse();
        assertThat(node.disconnections).isEmpty();
    }

    private static Connection greet(TestNode node, List<AttemptStatus> known) throws IOException {
        Path socket = Files.createDirectory(node.directory).resolve(UnixSocketTransport.NAME);
        try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            server.bind(UnixDomainSocketAddress.of(socket));
            node.beginConnecting();
            Connection daemon = Connection.over(new Duplex(server.accept()), task -> new Thread(task).start());
            known.forEach(
                    status -> daemon.send(Report.newBuilder().setKnown(status).build()));
            daemon.send(Report.newBuilder().setReady(true).build());
            return daemon;
        }
    }

    private static Report ended(AttemptId id) {
        return Report.newBuilder()
                .setChanged(AttemptStatus.newBuilder()
                        .setId(id)
                        .setExit(Exit.newBuilder().setKind(Exit.Kind.EXITED)))
                .build();
    }
}
