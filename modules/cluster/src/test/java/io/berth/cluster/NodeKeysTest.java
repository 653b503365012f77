package io.berth.cluster;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.config.ConfigException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NodeKeysTest {
    private static final Instant NOW = Instant.parse("2030-01-02T00:00:00Z");

    @TempDir
    Path home;

    private Path keys;
    private X509Certificate first;

    @BeforeEach
    void startForTheFirstTime() {
        keys = home.resolve("keys");
        first = load("gpu_10", NOW);
    }

    @Test
    void certificateNamesTheNodeAndIsValidFromYesterday() {
        assertThat(first.getSubjectX500Principal().getName()).isEqualTo("CN=gpu_10,OU=both");
        assertThat(first.getNotBefore().toInstant()).isEqualTo("2030-01-01T00:00:00Z");
        assertThat(first.getBasicConstraints()).as("may not sign others").isEqualTo(-1);
    }

    @Test
    void onlyTheOwnerCanReadTheKeys() throws IOException {
        assertThat(mode(keys)).isEqualTo("rwx------");
        assertThat(keys.toFile().list()).containsExactlyInAnyOrder("ca.pem", "node.pem", "founder");
        assertThat(mode(keys.resolve("ca.pem"))).isEqualTo("rw-------");
        assertThat(mode(keys.resolve("node.pem"))).isEqualTo("rw-------");
    }

    @Test
    void restartKeepsTheCertificate() {
        assertThat(load("gpu_10", NOW.plus(Duration.ofDays(365)))).isEqualTo(first);
    }

    @Test
    void renamedNodeGetsANewCertificateFromTheSameAuthority() {
        X509Certificate renamed = load("gpu-11", NOW);

        assertThat(renamed.getSubjectX500Principal().getName()).isEqualTo("CN=gpu-11,OU=both");
        assertThat(renamed.getIssuerX500Principal()).isEqualTo(first.getIssuerX500Principal());
        assertThat(load("gpu-11", NOW)).isEqualTo(renamed);
    }

    @Test
    void certificateNearItsEndIsRenewed() {
        Instant late = first.getNotAfter().toInstant().minus(Duration.ofDays(30));

        assertThat(load("gpu_10", late).getNotAfter().toInstant()).isAfter(late.plus(Duration.ofDays(3000)));
    }

    @Test
    void certificateMadeUnderAWrongClockIsReplaced() {
        Instant corrected = NOW.minus(Duration.ofDays(400));

        assertThat(load("gpu_10", corrected).getNotBefore().toInstant()).isBefore(corrected);
    }

    @Test
    void firstStartThatCrashedAfterMakingTheAuthorityIsCompleted() throws IOException {
        Files.delete(keys.resolve("node.pem"));

        assertThat(load("gpu_10", NOW).getIssuerX500Principal()).isEqualTo(first.getIssuerX500Principal());
    }

    @ParameterizedTest
    @ValueSource(strings = {"ca.pem", "node.pem"})
    void damagedFileIsReportedAndLeftAlone(String name) throws IOException {
        Path file = keys.resolve(name);
        String whole = Files.readString(file);
        String stranger = Certificates.newAuthority(NOW).keyPem();
        for (String damaged : new String[] {
            "", whole.substring(0, whole.length() - 40), whole.replaceFirst("\nMII", "\nAAA"), stranger + whole
        }) {
            Files.writeString(file, damaged);

            assertThatThrownBy(() -> load("renamed", NOW))
                    .isInstanceOf(ConfigException.class)
                    .hasMessageStartingWith(file + " is damaged")
                    .hasMessageContaining("Restore it");
            assertThat(file).hasContent(damaged);
        }
    }

    @Test
    void lostAuthorityIsNotSilentlyReplaced() throws IOException {
        Files.delete(keys.resolve("ca.pem"));

        assertThatThrownBy(() -> load("gpu_10", NOW)).hasMessageContaining("ca.pem is missing");
        assertThat(keys.resolve("ca.pem")).doesNotExist();
    }

    @Test
    void certificateFromAnotherAuthorityIsRefused() throws IOException {
        NodeKeys.loadOrCreate(home.resolve("other"), "gpu_10", NOW);
        Files.copy(home.resolve("other/node.pem"), keys.resolve("node.pem"), REPLACE_EXISTING);

        assertThatThrownBy(() -> load("gpu_10", NOW)).hasMessageContaining("not signed by the key in ca.pem");
    }

    private X509Certificate load(String name, Instant now) {
        return NodeKeys.loadOrCreate(keys, name, now).certificate();
    }

    private static String mode(Path path) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
    }
}
