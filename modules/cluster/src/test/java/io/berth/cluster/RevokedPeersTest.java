package io.berth.cluster;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.berth.api.bus.DrainWorker;
import io.berth.api.bus.WorkerDrained;
import io.berth.cluster.bus.Addresses;
import io.berth.config.HostPort;
import io.berth.config.TlsManagers;
import io.vertx.core.Future;
import java.io.IOException;
import java.net.SocketException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A renewal and a revocation reach both ports of a member that keeps running. */
class RevokedPeersTest {
    @TempDir
    static Path directory;

    private static NodeKeys mastersKeys;
    private static ClusterMember master;

    @BeforeAll
    static void startMaster() {
        mastersKeys = NodeKeys.loadOrCreate(directory.resolve("a"), "a");
        master = ClusterMember.start(Members.onlyMaster(0, 0, mastersKeys));
    }

    @AfterAll
    static void stopMaster() {
        master.close();
    }

    @ParameterizedTest
    @EnumSource
    void openConnectionIsClosedAndItsSessionCannotBeResumed(Door door) throws Exception {
        SSLContext resuming = contextOf(worker("gone-" + door));
        try (SSLSocket open = door.connect(master, resuming)) {
            assertThat(door.greet(open)).isEqualTo(door.answer);

            revoke("gone-" + door);

            assertThat(endsAtOnce(open)).isTrue();
        }
        try (SSLSocket again = door.connect(master, resuming)) {
            assertThat(door.greet(again)).isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource
    void renewedCertificateIsShownToTheNextCaller(Door door) throws Exception {
        Renewal.ofMaster(mastersKeys, "a", Instant.now());

        try (SSLSocket socket = door.connect(master, contextOf(worker("caller-" + door)))) {
            assertThat(socket.getSession().getPeerCertificates()[0]).isEqualTo(mastersKeys.certificate());
        }
    }

    @Test
    void revokedWorkerIsToldWhyItCannotJoin() {
        MasterProbe probe = new MasterProbe(worker("told"));
        revoke("told");

        for (int knocks = 0; knocks < 100; knocks++) {
            assertThat(probe.knock(new HostPort(Members.HOST, master.gossipPort())))
                    .isEqualTo(MasterProbe.Finding.REFUSES_CERTIFICATE);
        }
    }

    @Test
    void workerThatCameInOnAnInviteOutlivesItsWithdrawalButNotItsOwnRevocation() throws Exception {
        NodeKeys keys = Members.invitedWorker(mastersKeys, directory.resolve("w"));
        try (ClusterMember worker = ClusterMember.start(Members.worker(master.gossipPort(), keys))) {
            worker.bus()
                    .serve(Addresses.drain("w"), request -> Future.succeededFuture(WorkerDrained.getDefaultInstance()))
                    .await(30, SECONDS);
            await().until(RevokedPeersTest::workerAnswers);
            Members.renew(keys, "w", mastersKeys);

            revoke("another");

            await().until(RevokedPeersTest::workerAnswers);
            worker.hazelcast().getMap("values").set("after", "the withdrawal");
            assertThat(master.roster().view().peers()).hasSize(2);

            revoke("w");

            assertThat(workerAnswers()).isFalse();
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> master.roster().view().peers().size() == 1);
        }
    }

    private static boolean workerAnswers() throws Exception {
        return master.bus()
                .requestWithin(Addresses.drain("w"), DrainWorker.getDefaultInstance(), Duration.ofSeconds(1))
                .map(true)
                .otherwise(false)
                .await(30, SECONDS);
    }

    private static void revoke(String name) {
        mastersKeys.learn(mastersKeys.revocations().and(name, Instant.now()));
    }

    private static NodeKeys worker(String name) {
        return Members.renew(Members.invitedWorker(mastersKeys, directory.resolve(name)), name, mastersKeys);
    }

    /** With the JDK's own trust, which resumes a session whenever it is offered one. */
    private static SSLContext contextOf(NodeKeys keys) throws Exception {
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(
                keys.keyCertOptions().getKeyManagerFactory(master.vertx()).getKeyManagers(),
                TlsManagers.trusting(List.of(keys.authority())).getTrustManagers(),
                null);
        return context;
    }

    private static boolean endsAtOnce(SSLSocket socket) throws IOException {
        try {
            return socket.getInputStream().read() == -1;
        } catch (SSLException | SocketException closed) {
            return true;
        }
    }
}
