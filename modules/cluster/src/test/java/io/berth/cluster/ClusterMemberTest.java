package io.berth.cluster;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.hazelcast.core.Hazelcast;
import com.hazelcast.map.IMap;
import io.berth.api.bus.DrainWorker;
import io.berth.api.bus.WorkerDrained;
import io.berth.cluster.bus.Address;
import io.berth.cluster.bus.Addresses;
import io.berth.config.ConfigException;
import io.berth.config.HostPort;
import io.berth.config.Role;
import io.vertx.core.Future;
import java.io.Serializable;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class ClusterMemberTest {
    private static final String HOST = "127.0.0.1";

    @TempDir
    static Path directory;

    private static NodeKeys keys;
    private static NodeKeys workersKeys;

    private record Unlisted(String text) implements Serializable {}

    @BeforeAll
    static void makeKeys() {
        keys = NodeKeys.loadOrCreate(directory, "a");
        workersKeys = Members.invitedWorker(keys, directory.resolve("worker"));
    }

    @Test
    void hazelcastKeepsItsHeartbeatButDoesNotPollForUnusedFeatures() throws Exception {
        try (ClusterMember member = start(0, 0)) {
            ScheduledThreadPoolExecutor timers = UnusedTimers.timersOf(member.hazelcast());

            assertThat(timers.submit(() -> timers.getQueue().toString()).get(30, SECONDS))
                    .contains("ClusterHeartbeatManager")
                    .doesNotContain(
                            "CompletableFutureTask",
                            "CRDTReplicationTask",
                            "AccumulatorScannerTask",
                            "ClientHeartbeatMonitor");
        }
    }

    @Test
    void membersWithOneAuthorityShareMapsAndTheBus() throws Exception {
        byte[] large = new byte[5 << 20];
        new Random(1).nextBytes(large);
        try (ClusterMember a = start(0, 0);
                ClusterMember b = ClusterMember.start(Members.worker(a.gossipPort(), workersKeys))) {
            assertThat(b.hazelcast().getCluster().getMembers()).hasSize(2);

            a.hazelcast().getMap("values").set("from a", large);
            b.hazelcast().getMap("values").set("from b", large);
            assertThat(b.hazelcast().getMap("values").get("from a")).isEqualTo(large);
            assertThat(a.hazelcast().getMap("values").get("from b")).isEqualTo(large);

            Address<DrainWorker, WorkerDrained> onWorker = Addresses.drain("w");
            b.bus()
                    .serve(
                            onWorker,
                            request -> Future.succeededFuture(WorkerDrained.newBuilder()
                                    .setRunningTasks(7)
                                    .build()))
                    .await(30, SECONDS);
            await().until(() -> a.roster().view().peers().size() == 2);
            assertThat(a.bus()
                            .request(onWorker, DrainWorker.getDefaultInstance())
                            .await(30, SECONDS)
                            .getRunningTasks())
                    .isEqualTo(7);
            assertThat(a.roster().view().peers()).extracting(Peer::role).containsExactly(Role.BOTH, Role.WORKER);
        }
    }

    @Test
    void workerThatStartsFirstSaysWhatIsMissingAndJoinsWhenTheMasterComes() throws Exception {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        try (ClusterMember worker = ClusterMember.start(Members.worker(port, workersKeys))) {
            assertThatThrownBy(worker.roster()::leader)
                    .hasMessageContaining("the master at 127.0.0.1:" + port + " refuses connections");

            try (ClusterMember master = start(port, 0)) {
                await().atMost(Duration.ofMinutes(1))
                        .until(() -> worker.roster().view().hasMajority());
                assertThat(worker.roster().leader()).isEqualTo(master.roster().self());
            }
        }
    }

    @Test
    void anotherClustersMasterAndAWrongPortAreToldApart() {
        NodeKeys foreign = Members.invitedWorker(
                NodeKeys.loadOrCreate(directory.resolve("foreign"), "f"), directory.resolve("foreign-worker"));
        try (ClusterMember master = start(0, 0)) {
            assertThatThrownBy(() -> ClusterMember.start(Members.worker(master.gossipPort(), foreign)))
                    .hasMessageContaining("belongs to another cluster");
            assertThat(new MasterProbe(workersKeys).knock(new HostPort(HOST, master.gossipPort())))
                    .isEqualTo(MasterProbe.Finding.ANSWERS);
            assertThat(new MasterProbe(workersKeys).knock(new HostPort(HOST, master.busPort())))
                    .isIn(MasterProbe.Finding.OTHER_SERVICE, MasterProbe.Finding.SILENT);
        }
    }

    @Test
    @EnabledOnOs(value = OS.LINUX, disabledReason = "reads the socket tables in /proc")
    void listensOnItsTwoLoopbackPortsAndNothingElse() throws Exception {
        try (ClusterMember member = start(0, 0)) {
            assertThat(OwnSockets.tcpListeners())
                    .containsExactlyInAnyOrder(
                            new InetSocketAddress(InetAddress.getLoopbackAddress(), member.gossipPort()),
                            new InetSocketAddress(InetAddress.getLoopbackAddress(), member.busPort()));
            assertThat(OwnSockets.udpCount()).isZero();
        }
        await().untilAsserted(() -> assertThat(OwnSockets.tcpListeners()).isEmpty());
    }

    @Test
    void restartsAtOnceOnThePortsThatItHad() {
        ClusterMember first = start(0, 0);
        first.close();

        try (ClusterMember second = start(first.gossipPort(), first.busPort())) {
            assertThat(second.gossipPort()).isEqualTo(first.gossipPort());
            assertThat(second.busPort()).isEqualTo(first.busPort());
        }
    }

    @Test
    void takenPortIsNamedWithItsSettingAndNothingIsLeftRunning() throws Exception {
        try (ServerSocket other = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            int taken = other.getLocalPort();

            assertThatThrownBy(() -> start(taken, 0))
                    .isInstanceOf(ConfigException.class)
                    .hasCauseInstanceOf(BindException.class)
                    .hasMessageContainingAll("port " + taken, "ports.gossip");
            assertThatThrownBy(() -> start(0, taken))
                    .isInstanceOf(ConfigException.class)
                    .hasCauseInstanceOf(BindException.class)
                    .hasMessageContainingAll("port " + taken, "ports.bus");
        }
        assertThat(Hazelcast.getAllHazelcastInstances()).isEmpty();
    }

    @Test
    void javaObjectsOfUnlistedClassesAreNeverDeserialized() throws Exception {
        try (ClusterMember member = start(0, 0)) {
            IMap<String, Object> map = member.hazelcast().getMap("values");
            map.set("key", new Unlisted("text"));

            assertThatThrownBy(() -> map.get("key")).hasStackTraceContaining("is not allowed");
            assertThat(member.vertx()
                            .sharedData()
                            .getCounter("count")
                            .compose(counter -> counter.addAndGet(3))
                            .await(30, SECONDS))
                    .isEqualTo(3);
        }
    }

    private static ClusterMember start(int gossipPort, int busPort) {
        return ClusterMember.start(Members.onlyMaster(gossipPort, busPort, keys));
    }
}
