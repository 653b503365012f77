package io.berth.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.api.BerthException;
import io.berth.api.bus.CertificateRequest;
import io.berth.config.ConfigException;
import io.berth.config.HostPort;
import io.berth.config.Role;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The life of a certificate: from an invite's to a worker's own, and to its end. */
class RenewalTest {
    private final Instant now = Instant.now();

    @TempDir
    Path directory;

    private NodeKeys master;
    private NodeKeys worker;

    @BeforeEach
    void invite() {
        master = NodeKeys.loadOrCreate(directory.resolve("m"), "m");
        worker = Members.invitedWorker(master, directory.resolve("w"));
    }

    @Test
    void workerTradesItsInviteForACertificateOfItsOwnAndKeepsIt() {
        assertThat(worker.needsRenewal("w", now)).isTrue();

        Members.renew(worker, "w", master);

        NodeKeys restarted = NodeKeys.load(directory.resolve("w"));
        assertThat(restarted.certificate().getSubjectX500Principal().getName())
                .isEqualTo("CN=w,OU=generation 0,OU=worker");
        assertThat(restarted.needsRenewal("w", now)).isFalse();
        assertThat(restarted.needsRenewal("renamed", now)).isTrue();
        assertThat(restarted.needsRenewal("w", worker.expiry().minus(Duration.ofDays(1000))))
                .isTrue();
        assertThat(restarted.refusal(now)).isEmpty();
        assertThat(restarted.refusal(worker.expiry().plusSeconds(1)).orElseThrow())
                .contains("expired on", "berth nodes invite");
    }

    @Test
    void revocationTakesTheNamedWorkerAndEarlierInvitesButNothingIssuedLater() {
        NodeKeys bystander = Members.renew(Members.invitedWorker(master, directory.resolve("b")), "b", master);
        NodeKeys unusedInvite = Members.invitedWorker(master, directory.resolve("u"));
        Members.renew(worker, "w", master);

        master.learn(master.revocations().and("w", now));

        NodeKeys restarted = NodeKeys.loadOrCreate(directory.resolve("m"), "m");
        NodeKeys invitedAgain = Members.invitedWorker(restarted, directory.resolve("again"));
        assertThat(restarted.shuns(worker.certificate())).isTrue();
        assertThat(restarted.shuns(unusedInvite.certificate())).isTrue();
        assertThat(restarted.shuns(bystander.certificate())).isFalse();
        assertThat(restarted.shuns(master.certificate())).isFalse();
        assertThat(restarted.shuns(invitedAgain.certificate())).isFalse();
        assertThat(restarted.shuns(Members.renew(invitedAgain, "w", restarted).certificate()))
                .isFalse();

        List.of(worker, unusedInvite).forEach(keys -> keys.learn(master.revocations()));
        assertThat(worker.refusal(now).orElseThrow()).contains("was revoked");
        assertThat(unusedInvite.refusal(now).orElseThrow()).contains("invite was withdrawn");
        assertThat(unusedInvite.isRevoked()).as("whether its jobs are ended").isFalse();
    }

    @Test
    void revokedWorkerCannotRenewItsWayBackEvenWithAnothersCertificate() {
        NodeKeys bystander = Members.renew(Members.invitedWorker(master, directory.resolve("b")), "b", master);
        CertificateRequest own = new Renewal(Members.renew(worker, "w", master), "w").request();
        CertificateRequest borrowed = own.toBuilder()
                .setCurrentPem(bystander.identity().certificatePem())
                .build();

        master.learn(master.revocations().and("w", now));

        for (CertificateRequest request : List.of(own, borrowed)) {
            assertThatThrownBy(() -> Renewal.issue(master, request, now))
                    .isInstanceOf(BerthException.class)
                    .hasMessageStartingWith("FORBIDDEN");
        }
    }

    @Test
    void listsMergeToTheLatestRevocationOfEachNode() {
        assertThat(master.learn(new Revocations(Map.of("a", 1L, "b", 4L)))).isTrue();
        assertThat(master.learn(new Revocations(Map.of("a", 3L, "b", 2L)))).isTrue();
        assertThat(master.learn(new Revocations(Map.of("a", 2L)))).isFalse();

        assertThat(directory.resolve("m/revoked")).hasContent("a 3\nb 4\n");
        assertThat(master.revocations().and("a", Instant.EPOCH).byNode()).isEqualTo(Map.of("a", 5L, "b", 4L));
    }

    @Test
    void masterThatWasRestoredWithAnOlderListStillRevokesWhatWasIssuedSince() {
        Revocations backedUp = master.revocations();
        master.learn(backedUp.and("a", now).and("b", now));
        Subject issuedSince =
                Subject.of(Members.renew(Members.invitedWorker(master, directory.resolve("n")), "n", master)
                        .certificate());

        assertThat(backedUp.and("n", now.plusSeconds(60)).cover(issuedSince)).isTrue();
    }

    @Test
    void damagedListStopsTheNodeRatherThanLetAnyoneBackIn() throws Exception {
        Files.writeString(directory.resolve("m/revoked"), "a 1\nb");

        assertThatThrownBy(() -> NodeKeys.loadOrCreate(directory.resolve("m"), "m"))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("revoked is damaged");
    }

    @Test
    void inviteFromANewAuthorityKnowsTheOldOnesHomesAsItsOwn() {
        new KeyFiles(directory.resolve("m")).replaceAuthority(now);
        NodeKeys successor = NodeKeys.loadOrCreate(directory.resolve("m"), "m");
        NodeKeys.loadOrCreate(directory.resolve("stranger"), "s");

        String line = Invite.issue(successor, Role.WORKER, List.of(new HostPort(Members.HOST, 1)), now)
                .line();
        Invite invite = Invite.parse(line.getBytes(StandardCharsets.US_ASCII));

        assertThat(successor.authority().getPublicKey())
                .isNotEqualTo(master.authority().getPublicKey());
        assertThat(invite.isForeignTo(directory.resolve("w"))).isFalse();
        assertThat(invite.isForeignTo(directory.resolve("stranger"))).isTrue();
        assertThatThrownBy(() -> new KeyFiles(directory.resolve("w")).replaceAuthority(now))
                .hasMessageContaining("Run this on a master");
    }
}
