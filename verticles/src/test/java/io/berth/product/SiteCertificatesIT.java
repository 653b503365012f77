package io.berth.product;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@Lengthy
class SiteCertificatesIT extends OwnNode {
    /** The node's certificate is for 127.0.0.1, and so not for "localhost". */
    @BeforeEach
    void issue() {
        machine.shell("""
                set -e
                make() {
                  openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes \\
                    -subj "/CN=$1" -keyout "$1.key" -out "$1.pem" "${@:2}"
                }
                signed=(-CA site.pem -CAkey site.key -addext basicConstraints=CA:FALSE)
                make site
                make stranger
                make ada "${signed[@]}"
                make node "${signed[@]}" -addext subjectAltName=IP:127.0.0.1""").succeeds();
    }

    @Test
    void callerNeedsTheSitesAuthorityTheRightNameAndACertificateOfTheirOwn() {
        machine.configure("tls: {cert_file: ../node.pem, key_file: ../node.key, ca_file: ../site.pem}")
                .start();
        machine.write(
                "token", machine.berth("token", "create", "ada").succeeds().stdout());
        String ada = " --cert-file ada.pem --key-file ada.key";

        login("127.0.0.1", ada).isRefused("not to be trusted", "--ca-file");
        login("localhost", "--ca-file site.pem" + ada).isRefused("is not for localhost");
        login("127.0.0.1", "--ca-file site.pem").isRefused("requires a client certificate");
        login("127.0.0.1", "--ca-file site.pem --cert-file stranger.pem --key-file stranger.key")
                .isRefused("client certificate");
        login("127.0.0.1", "--ca-file site.pem" + ada).succeeds();

        String id = machine.shell("BERTH_HOME=laptop $BERTH submit --hold true")
                .succeeds()
                .stdout()
                .strip();
        assertThat(machine.job(id).getString("owner")).isEqualTo("ada");
        String curl = "curl -sS --cacert site.pem -H \"authorization: Bearer $(cat token)\" -d {} https://127.0.0.1:"
                + machine.endpoint().httpPort() + "/api/v1/GetCaller";
        assertThat(machine.shell(curl + " --cert ada.pem --key ada.key")
                        .succeeds()
                        .stdout())
                .contains("\"user\":\"ada\"");
        assertThat(machine.shell(curl).exitCode()).as("with no certificate").isNotZero();
    }

    @Test
    void renewedFilesAreTakenUpWithoutARestartAndBadOnesAreNot() {
        machine.shell("cp ada.pem served.pem && cp ada.key served.key").succeeds();
        machine.configure("tls: {cert_file: ../served.pem, key_file: ../served.key}")
                .start();
        String curl = "curl -sS --cacert site.pem https://127.0.0.1:"
                + machine.endpoint().httpPort() + "/health";
        assertThat(machine.shell(curl).exitCode())
                .as("a certificate for another name")
                .isNotZero();

        machine.shell("cp node.pem served.pem").succeeds();
        machine.berth("nodes", "renew").isRefused("served.key is not the key of");
        machine.shell("cp node.key served.key").succeeds();
        assertThat(machine.berth("nodes", "renew").succeeds().stdout()).contains("its tls.cert_file until");

        machine.shell(curl).succeeds();
    }

    @Test
    void keyThatIsNotTheCertificatesStopsTheStart() {
        machine.configure("tls: {cert_file: ../node.pem}").berth("start").isRefused("config.yaml", "tls.key_file");
        machine.configure("tls: {cert_file: ../node.pem, key_file: ../ada.key}")
                .berth("start")
                .isRefused("ada.key is not the key of");
    }

    private Run login(String host, String options) {
        return machine.shell("BERTH_HOME=laptop $BERTH login " + host + ":"
                + machine.endpoint().grpcPort() + " " + options + " <token");
    }
}
