package io.berth.cluster;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.hazelcast.core.Hazelcast;
import com.hazelcast.map.IMap;
import io.berth.config.ConfigException;
import java.io.Serializable;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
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

    private record Unlisted(String text) implements Serializable {}

    @BeforeAll
    static void makeKeys() {
        keys = NodeKeys.loadOrCreate(directory, "a");
    }

    @Test
    void membersWithOneAuthorityShareMapsAndTheBus() throws Exception {
        byte[] large = new byte[5 << 20];
        new Random(1).nextBytes(large);
        try (ClusterMember a = start(0, 0);
                ClusterMember b = ClusterMember.start(
                        new ClusterMember.Options(HOST, 0, 0, NodeKeys.loadOrCreate(directory, "b")),
                        List.of(HOST + ":" + a.gossipPort()),
                        Duration.ofSeconds(30))) {
            assertThat(b.hazelcast().getCluster().getMembers()).hasSize(2);

            // With an owner and a backup, each value crosses the wire whichever member owns it.
            a.hazelcast().getMap("values").set("from a", large);
            b.hazelcast().getMap("values").set("from b", large);
            assertThat(b.hazelcast().getMap("values").get("from a")).isEqualTo(large);
            assertThat(a.hazelcast().getMap("values").get("from b")).isEqualTo(large);

            b.vertx()
                    .eventBus()
                    .<String>consumer("greet", message -> message.reply("hello, " + message.body()))
                    .completion()
                    .await(30, SECONDS);
            assertThat(a.vertx()
                            .eventBus()
                            .request("greet", "a")
                            .await(30, SECONDS)
                            .body())
                    .isEqualTo("hello, a");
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
        return ClusterMember.start(new ClusterMember.Options(HOST, gossipPort, busPort, keys));
    }
}
