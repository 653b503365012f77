package io.berth.runner.accounts;

import static io.berth.runner.StandInDaemon.await;
import static io.berth.runner.StandInDaemon.stateOf;
import static io.berth.runner.StandInDaemon.utf8;
import static io.berth.runner.accounts.SharedServer.ENDLESS;
import static io.berth.runner.accounts.SharedServer.GRANT;
import static io.berth.runner.accounts.SharedServer.NEVER;
import static io.berth.runner.accounts.SharedServer.execute;
import static io.berth.runner.accounts.SharedServer.gate;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.api.Ids;
import io.berth.api.records.AttemptId;
import io.berth.api.records.AttemptStatus;
import io.berth.api.records.Exit;
import io.berth.api.records.StopCause;
import io.berth.runner.NeedsRoot;
import io.berth.runner.link.Connection;
import io.berth.runner.link.Revision;
import io.berth.runner.linux.KnownProcess;
import io.berth.runner.linux.UserSocket;
import io.berth.runner.os.Duplex;
import io.berth.runner.wire.AttemptFile;
import io.berth.runner.wire.ProcessSpec;
import io.berth.runner.wire.Report;
import io.berth.runner.wire.Request;
import java.io.EOFException;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** What a user, or bad luck, can do to the supervisor of that account. */
@NeedsRoot
class UserSupervisorTest extends OwnServer {
    private static final Duration SOON = Duration.ofMillis(500);

    @Test
    void restartedDaemonFindsRunningJobsAndTrueResults() throws Exception {
        server.start(ENDLESS);
        AttemptId early = server.launch(server.job("nobody", gate("early") + "; echo bye; exit 3"));
        ProcessSpec.Builder late = server.job("nobody", gate("late") + "; exit 4");
        int earlyPid = server.awaitStart(early).getPid();
        AttemptStatus before = server.awaitStart(server.launch(late));
        server.stopDaemon();
        server.open("early");
        await().until(() -> stateOf(earlyPid) == 'Z');

        // With no directory server either.
        assertThat(server.start(ENDLESS, new AccountLookup(List.of("false"), NEVER)))
                .contains(before);

        assertThat(server.awaitEnd(early).getExit().getCode()).isEqualTo(3);
        assertThat(server.awaitEnd(early).getStdoutTail()).isEqualTo(utf8("bye\n"));
        server.launch(late);
        server.open("late");
        assertThat(server.awaitEnd(late.getId()))
                .returns(before.getPid(), AttemptStatus::getPid)
                .returns(4, result -> result.getExit().getCode());
    }

    @Test
    void idleSupervisorExitsAndAnotherIsStartedToReadALog() throws Exception {
        server.start(new WatchTimes(NEVER, NEVER, NEVER, Duration.ZERO));
        AttemptId id = server.run(server.job("nobody", "echo kept")).getId();
        server.supervisors.forget(id);
        KnownProcess first = server.supervisorOf("nobody");

        await().until(() -> !first.isRunning());

        assertThat(server.readLog("nobody", id).getStdout().getData()).isEqualTo(utf8("kept\n"));
        server.stopDaemon();
        assertThat(server.start(ENDLESS)).isEmpty();
    }

    @Test
    void killedSupervisorIsSucceededAndItsJobKeepsItsGrantUntilCancelled() throws Exception {
        server.start(ENDLESS);
        AttemptStatus job = server.awaitStart(server.launch(server.job("nobody", gate("never"))));

        server.killSupervisorOf("nobody");

        assertThat(server.outputOf(server.job("nobody", "echo again"))).isEqualTo("again\n");
        assertThat(server.hasEnded(job.getId())).isFalse();
        assertCancelEnds(job);
        assertThat(server.disconnections).isEmpty();
    }

    @Test
    void jobKeepsItsGrantWhileItRunsThoughTheJournalIsDeleted() throws Exception {
        server.start(ENDLESS);
        AttemptStatus ending = server.awaitStart(server.launch(server.job("nobody", gate("end"))));
        AttemptStatus stubborn =
                server.awaitStart(server.launch(server.job("nobody", "trap '' TERM; " + gate("never"))));
        server.stopDaemon();
        server.killSupervisorOf("nobody");
        Files.delete(server.accounts.ofUser("nobody").resolve("journal"));

        assertThat(server.start(ENDLESS)).containsExactly(ending, stubborn);

        assertCancelEnds(stubborn);
        assertThat(server.hasEnded(ending.getId())).isFalse();
        server.open("end");
        assertThat(server.awaitEnd(ending.getId()).getExit())
                .returns("its supervisor lost its journal", Exit::getDetail)
                .returns(true, Exit::getOwnersDoing);
        assertThat(stateOf(ending.getPid())).isEqualTo('Z');
    }

    @Test
    void frozenSupervisorHoldsUpNobodyElseAndIsResumedWithItsResults() throws Exception {
        server.start(ENDLESS);
        AttemptStatus job = server.awaitStart(server.launch(server.job("nobody", gate("end") + "; exit 5")));
        server.freezeSupervisorOf("nobody");
        server.open("end");

        assertThat(server.outputOf(server.job("daemon", "id -un"))).isEqualTo("daemon\n");
        assertThat(server.hasEnded(job.getId())).isFalse();
        assertThat(server.disconnections).isEmpty();

        server.stopDaemon();
        server.start(new WatchTimes(SOON, NEVER, NEVER, NEVER));
        assertThat(server.awaitEnd(job.getId()).getExit().getCode()).isEqualTo(5);
    }

    @Test
    void supervisorThatStaysFrozenIsReplacedAndWhatWasAskedOfItIsDoneOnce() throws Exception {
        server.start(new WatchTimes(NEVER, Duration.ofSeconds(8), NEVER, NEVER));
        AttemptStatus job = server.awaitStart(server.launch(server.job("nobody", gate("never"))));
        KnownProcess frozen = server.supervisorOf("nobody");
        server.freezeSupervisorOf("nobody");
        await().until(() -> stateOf(frozen.pid()) == 'T');
        AttemptId next = server.launch(server.job("nobody", "echo once"));

        assertCancelEnds(job);

        assertThat(frozen.isRunning()).isFalse();
        assertThat(server.awaitEnd(next).getStdoutTail()).isEqualTo(utf8("once\n"));
    }

    @Test
    void rootEnforcesCancelsAndWalltimesWhenNoSupervisorCanStart() throws Exception {
        server.start(ENDLESS);
        AttemptStatus cancelled = server.awaitStart(server.launch(server.job("nobody", gate("never"))));
        AttemptStatus limited =
                server.awaitStart(server.launch(server.job("nobody", "trap '' TERM; " + gate("never"))));
        server.stopDaemon();
        server.killSupervisorOf("nobody");
        Files.setPosixFilePermissions(server.accounts.ofUser("nobody").resolve("lock"), Set.of());
        server.start(new WatchTimes(NEVER, NEVER, SOON, NEVER));

        Exit refused = server.run(server.job("nobody", "true")).getExit();
        assertThat(refused.getUnsuitable()).isTrue();
        assertThat(refused.getDetail()).startsWith("the supervisor for the account nobody cannot be reached");

        assertCancelEnds(cancelled);
        assertThat(server.hasEnded(limited.getId())).isFalse();
        server.supervisors.setWalltime(limited.getId(), 1);
        assertThat(server.awaitEnd(limited.getId()).getExit().getStopCause()).isEqualTo(StopCause.STOP_WALLTIME);
        assertThat(stateOf(limited.getPid())).isEqualTo('Z');
        assertThat(server.disconnections).isEmpty();
    }

    @Test
    void rootConnectsThroughNoLinkAndToNoSocketOfAnotherAccount() throws Exception {
        Account nobody = AccountLookup.SYSTEM.find("nobody");
        AccountsDirectory.open(server.home).prepareFor(nobody);
        Path own = server.accounts.ofUser("nobody");
        Path records = server.accounts.recordsOf("nobody");
        Path service = server.directory.resolve("service");
        try (ServerSocketChannel roots = listenAt(service)) {
            Files.createSymbolicLink(own.resolve("socket"), service);
            execute("chown", "-h", "nobody", own.resolve("socket").toString());
            assertThatThrownBy(() -> UserSocket.connect(own, nobody.uid(), records))
                    .hasMessageContaining("not a socket of");

            Files.delete(own.resolve("socket"));
            Files.createLink(own.resolve("socket"), service);
            server.start(ENDLESS);
            assertThat(server.outputOf(server.job("nobody", "echo fine"))).isEqualTo("fine\n");

            roots.configureBlocking(false);
            assertThat(roots.accept()).isNull();
        }
    }

    @Test
    void supervisorOfAnEarlierReleaseGetsNoScriptAndIsLetGoOnceIdle() throws Exception {
        server.start(ENDLESS);
        server.outputOf(server.job("daemon", "true"));
        server.accounts.prepareFor(AccountLookup.SYSTEM.find("nobody"));
        Path socket = server.accounts.ofUser("nobody").resolve("socket");
        try (ServerSocketChannel earlier = listenAt(socket)) {
            execute("chown", "nobody", socket.toString());
            AttemptId script = server.launch(server.job("nobody", "true")
                    .addFiles(AttemptFile.newBuilder().setPath("script")));
            try (Connection daemon = Connection.over(new Duplex(earlier.accept()), task -> new Thread(task).start())) {
                daemon.send(Report.newBuilder().setReady(true).build());

                assertThat(server.awaitEnd(script).getExit().getUnsuitable()).isTrue();
                assertThat(daemon.receive(Request.parser()).hasEnforce()).isTrue();
                assertThatThrownBy(() -> daemon.receive(Request.parser())).isInstanceOf(EOFException.class);
            }
        }
    }

    @Test
    void imitationOfASupervisorIsHeardOnlyAboutItsOwnAttemptsAndItsFloodHoldsUpNobody() throws Exception {
        server.start(ENDLESS);
        AttemptId others = server.awaitStart(server.launch(server.job("daemon", gate("end") + "; exit 6")))
                .getId();
        server.accounts.prepareFor(AccountLookup.SYSTEM.find("nobody"));
        Path socket = server.accounts.ofUser("nobody").resolve("socket");
        try (ServerSocketChannel imitation = listenAt(socket)) {
            execute("chown", "nobody", socket.toString());
            AttemptId own = server.launch(server.job("nobody", "true"));
            try (Connection daemon = Connection.over(imitation.accept(), task -> new Thread(task).start())) {
                daemon.send(Report.newBuilder()
                        .setReady(true)
                        .setRevision(Revision.CURRENT)
                        .build());
                daemon.send(changed(others, 1, true));
                daemon.send(changed(Ids.attempt(99, 0, 1), 1, false));
                await().until(() -> {
                    daemon.send(changed(own, 1, false));
                    return server.reports.stream()
                            .anyMatch(status -> status.getId().equals(own));
                });
                for (int pid = 2; pid < 50_000; pid++) {
                    daemon.send(changed(own, pid, false));
                }

                server.open("end");
                assertThat(server.awaitEnd(others).getExit().getCode()).isEqualTo(6);
                assertThat(server.reports).extracting(AttemptStatus::getId).containsExactly(others, own, others);
                assertThat(server.reports).extracting(AttemptStatus::getGrant).containsOnly(GRANT);
                server.stopDaemon();
            }
        }
    }

    private static Report changed(AttemptId id, int pid, boolean ended) {
        AttemptStatus.Builder status = AttemptStatus.newBuilder().setId(id).setPid(pid);
        return Report.newBuilder()
                .setChanged(ended ? status.setExit(Exit.newBuilder().setKind(Exit.Kind.EXITED)) : status)
                .build();
    }

    private static ServerSocketChannel listenAt(Path socket) throws IOException {
        return ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(UnixDomainSocketAddress.of(socket));
    }

    private void assertCancelEnds(AttemptStatus job) {
        assertThat(stateOf(job.getPid())).isNotEqualTo('Z');
        server.supervisors.stop(job.getId(), StopCause.STOP_CANCELLED);
        assertThat(server.awaitEnd(job.getId()).getExit().getStopCause()).isEqualTo(StopCause.STOP_CANCELLED);
        assertThat(stateOf(job.getPid())).isEqualTo('Z');
    }
}
