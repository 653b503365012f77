package io.berth.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.hazelcast.client.HazelcastClient;
import com.hazelcast.client.config.ClientConfig;
import com.hazelcast.config.Config;
import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.instance.impl.HazelcastInstanceFactory;
import com.hazelcast.spi.properties.ClusterProperty;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.KeyCertOptions;
import io.vertx.core.net.PemKeyCertOptions;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Whoever lacks a certificate from the node's authority gets nothing from either port. */
class StrangersTest {
    private static final String HOST = "127.0.0.1";
    private static final Duration HANDSHAKE_TIMEOUT = Duration.ofSeconds(3);
    private static final int PATIENCE_MILLIS = 30_000;

    @TempDir
    static Path directory;

    private static NodeKeys ours;
    private static NodeKeys theirs;
    private static ClusterMember member;

    /** Each port, with the shortest greeting that it answers. */
    enum Door {
        GOSSIP("485a43", "485a43"),
        // A ping: length, wire version 2, codec 1 (ping), send, address "x", no reply address, sender "x", no headers.
        BUS("00000015" + "02" + "01" + "00" + "0000000178" + "00000000" + "0000000178" + "00000004", "01");

        final String greeting;
        final String answer;

        Door(String greeting, String answer) {
            this.greeting = greeting;
            this.answer = answer;
        }

        int port() {
            return this == GOSSIP ? member.gossipPort() : member.busPort();
        }
    }

    @BeforeAll
    static void startMember() {
        ours = NodeKeys.loadOrCreate(directory.resolve("ours"), "a");
        theirs = NodeKeys.loadOrCreate(directory.resolve("theirs"), "a");
        member = ClusterMember.start(Members.onlyMaster(0, 0, ours), /* metrics= */ null, HANDSHAKE_TIMEOUT);
    }

    @AfterAll
    static void stopMember() {
        member.close();
    }

    @ParameterizedTest
    @EnumSource
    void ourCertificateIsAnsweredEvenAfterTheHandshakeTimeoutHasDroppedASilentPeer(Door door) throws Exception {
        try (SSLSocket friend = connect(door, ours.keyCertOptions())) {
            friend.startHandshake();
            try (Socket silent = connectInPlaintext(door)) {
                assertThat(silent.getInputStream().readAllBytes()).hasSizeLessThan(32);
            }

            assertThat(greet(door, friend)).isEqualTo(door.answer);
        }
    }

    @ParameterizedTest
    @EnumSource
    void plaintextIsRefused(Door door) throws Exception {
        try (Socket socket = connectInPlaintext(door)) {
            String tlsAlert = "15.*";
            assertThat(greet(door, socket)).matches("|" + tlsAlert);
        }
    }

    @ParameterizedTest
    @EnumSource
    void tlsWithoutACertificateIsRefused(Door door) throws Exception {
        try (Socket socket = connect(door, null)) {
            assertThat(greet(door, socket)).isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource
    void certificateOfAnotherAuthorityIsRefused(Door door) throws Exception {
        try (Socket socket = connect(door, forgery())) {
            assertThat(greet(door, socket)).isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource
    void olderTlsIsRefused(Door door) throws Exception {
        try (SSLSocket socket = connect(door, ours.keyCertOptions())) {
            socket.setEnabledProtocols(new String[] {"TLSv1.2"});
            assertThat(greet(door, socket)).isEmpty();
        }
    }

    @Test
    void plaintextMemberCannotJoin() {
        assertCannotJoin(Hazelcast::newHazelcastInstance);
    }

    @Test
    void memberOfAnotherAuthorityCannotJoin() {
        MemberTls tls = new MemberTls(theirs, HANDSHAKE_TIMEOUT);
        assertCannotJoin(config -> HazelcastInstanceFactory.newHazelcastInstance(config, "stranger", tls));
    }

    @Test
    void plaintextClientCannotConnect() {
        ClientConfig config = new ClientConfig().setClusterName(MemberConfig.CLUSTER_NAME);
        config.setProperty("hazelcast.logging.type", "slf4j");
        config.getNetworkConfig().getAutoDetectionConfig().setEnabled(false);
        config.getNetworkConfig().addAddress(HOST + ":" + member.gossipPort());
        config.getConnectionStrategyConfig().getConnectionRetryConfig().setClusterConnectTimeoutMillis(0);

        assertThatThrownBy(() -> HazelcastClient.newHazelcastClient(config).shutdown())
                .hasMessageContaining("Unable to connect to any cluster");
    }

    private static void assertCannotJoin(Function<Config, HazelcastInstance> start) {
        Config config = MemberConfig.create(Members.LOOPBACK, 0, List.of());
        config.getNetworkConfig().getJoin().getTcpIpConfig().setRequiredMember(HOST + ":" + member.gossipPort());
        config.setProperty(ClusterProperty.MAX_JOIN_SECONDS.getName(), "2");

        assertThatThrownBy(() -> start.apply(config).shutdown()).hasMessage("Node failed to start!");
        assertThat(member.hazelcast().getCluster().getMembers()).hasSize(1);
    }

    /** Signed by another key but naming our authority, since a client withholds a certificate that does not. */
    private static KeyCertOptions forgery() throws Exception {
        Identity authority = Identity.fromPem(Files.readString(directory.resolve("ours/ca.pem")));
        Instant now = Instant.now();
        Identity impostor = new Identity(Certificates.newAuthority(now).key(), authority.certificate());
        Identity forged = Certificates.newNode(ours.certificate().getSubjectX500Principal(), impostor, now);
        return new PemKeyCertOptions()
                .addKeyValue(Buffer.buffer(forged.keyPem()))
                .addCertValue(Buffer.buffer(forged.certificatePem()));
    }

    /** What came back, in hexadecimal; empty if the connection was closed instead. */
    private static String greet(Door door, Socket socket) throws IOException {
        try {
            socket.getOutputStream().write(HexFormat.of().parseHex(door.greeting));
            return HexFormat.of().formatHex(socket.getInputStream().readNBytes(door.answer.length() / 2));
        } catch (SSLException | SocketException closed) {
            return "";
        }
    }

    private static Socket connectInPlaintext(Door door) throws IOException {
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), door.port());
        socket.setSoTimeout(PATIENCE_MILLIS);
        return socket;
    }

    /** Always trusts the member, so that a refusal is the member's. */
    private static SSLSocket connect(Door door, KeyCertOptions identity) throws Exception {
        KeyManager[] keys = identity == null
                ? null
                : identity.getKeyManagerFactory(member.vertx()).getKeyManagers();
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(
                keys, ours.trustOptions().getTrustManagerFactory(member.vertx()).getTrustManagers(), null);
        return (SSLSocket) context.getSocketFactory().createSocket(connectInPlaintext(door), HOST, door.port(), true);
    }
}
