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
import io.berth.config.TlsManagers;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.KeyCertOptions;
import io.vertx.core.net.PemKeyCertOptions;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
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

    @TempDir
    static Path directory;

    private static NodeKeys ours;
    private static NodeKeys theirs;
    private static ClusterMember member;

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
            try (Socket silent = door.connectInPlaintext(member)) {
                assertThat(silent.getInputStream().readAllBytes()).hasSizeLessThan(32);
            }

            assertThat(door.greet(friend)).isEqualTo(door.answer);
        }
    }

    @ParameterizedTest
    @EnumSource
    void plaintextIsRefused(Door door) throws Exception {
        try (Socket socket = door.connectInPlaintext(member)) {
            String tlsAlert = "15.*";
            assertThat(door.greet(socket)).matches("|" + tlsAlert);
        }
    }

    @ParameterizedTest
    @EnumSource
    void tlsWithoutACertificateIsRefused(Door door) throws Exception {
        try (Socket socket = connect(door, null)) {
            assertThat(door.greet(socket)).isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource
    void certificateOfAnotherAuthorityIsRefused(Door door) throws Exception {
        try (Socket socket = connect(door, forgery())) {
            assertThat(door.greet(socket)).isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource
    void olderTlsIsRefused(Door door) throws Exception {
        try (SSLSocket socket = connect(door, ours.keyCertOptions())) {
            socket.setEnabledProtocols(new String[] {"TLSv1.2"});
            assertThat(door.greet(socket)).isEmpty();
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
        Identity forged = Certificates.newNode(Subject.of(ours.certificate()), impostor, now);
        return new PemKeyCertOptions()
                .addKeyValue(Buffer.buffer(forged.keyPem()))
                .addCertValue(Buffer.buffer(forged.certificatePem()));
    }

    /** Always trusts the member, so that a refusal is the member's. */
    private static SSLSocket connect(Door door, KeyCertOptions identity) throws Exception {
        KeyManager[] keys = identity == null
                ? null
                : identity.getKeyManagerFactory(member.vertx()).getKeyManagers();
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys, TlsManagers.trusting(List.of(ours.authority())).getTrustManagers(), null);
        return door.connect(member, context);
    }
}
