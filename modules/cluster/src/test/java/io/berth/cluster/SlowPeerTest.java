package io.berth.cluster;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.hazelcast.cluster.Address;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.instance.EndpointQualifier;
import com.hazelcast.instance.impl.HazelcastInstanceProxy;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SlowPeerTest {
    private static final byte[] GREETING = "HZC".getBytes(US_ASCII);
    private static final int PATIENCE_MILLIS = 30_000;
    private static final int SILENCE_MILLIS = 1000;

    @Test
    void memberRestsUntilThePeerHasGreetedIt(@TempDir Path directory) throws Exception {
        NodeKeys keys = NodeKeys.loadOrCreate(directory, "a");
        try (ClusterMember member = ClusterMember.start(Members.onlyMaster(0, 0, keys));
                ServerSocket door = keys.sslContext()
                        .getServerSocketFactory()
                        .createServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            door.setSoTimeout(PATIENCE_MILLIS);
            dial(member.hazelcast(), new Address(Members.HOST, door.getLocalPort()));
            try (Socket peer = door.accept()) {
                peer.setSoTimeout(PATIENCE_MILLIS);
                InputStream fromMember = peer.getInputStream();
                assertThat(fromMember.readNBytes(GREETING.length)).isEqualTo(GREETING);

                long before = millisSpentWriting(member.hazelcast());
                peer.setSoTimeout(SILENCE_MILLIS);
                assertThatThrownBy(fromMember::read).isInstanceOf(SocketTimeoutException.class);
                assertThat(millisSpentWriting(member.hazelcast()) - before).isLessThan(SILENCE_MILLIS / 5);

                peer.setSoTimeout(PATIENCE_MILLIS);
                peer.getOutputStream().write(GREETING);
                assertThat(fromMember.read()).isNotNegative();
            }
        }
    }

    private static void dial(HazelcastInstance member, Address peer) {
        ((HazelcastInstanceProxy) member)
                .getOriginal()
                .node
                .getServer()
                .getConnectionManager(EndpointQualifier.MEMBER)
                .getOrConnect(peer);
    }

    private static long millisSpentWriting(HazelcastInstance member) {
        Thread writer = Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().equals("hz." + member.getName() + ".IO.thread-out-0"))
                .findAny()
                .orElseThrow();
        return Duration.ofNanos(ManagementFactory.getThreadMXBean().getThreadCpuTime(writer.getId()))
                .toMillis();
    }
}
