package io.berth.cli.fuzz;

import static io.berth.cli.fuzz.Fuzz.valueOrRefusal;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.BerthException;
import io.berth.cli.caller.CommandList;
import io.berth.cli.client.Login;
import io.berth.config.ConfigException;
import io.berth.config.Endpoint;
import io.berth.config.Home;
import io.berth.config.PemFiles;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.BeforeContainer;

class FilesFuzzTest {
    private static final Path FOLDER =
            Objects.requireNonNull(Fuzz.write("list", new byte[0]).getParent());
    private static final Home HOME = Home.at(FOLDER);

    @BeforeContainer
    static void makeKeys() throws IOException, InterruptedException {
        Process openssl =
                new ProcessBuilder("sh", "-ec", """
                        openssl ecparam -genkey -noout -name prime256v1 >key
                        openssl req -x509 -key key -subj /CN=site >cert
                        openssl x509 -in cert -outform der >cert.der
                        openssl pkcs8 -topk8 -nocrypt -in key -outform der >key.der""").directory(FOLDER.toFile()).start();
        assertThat(openssl.waitFor()).isZero();
    }

    @Property(seed = "1")
    void commandListHoldsOnlyCommands(@ForAll("lists") byte[] content) {
        Fuzz.write("list", content);
        valueOrRefusal(BerthException.class, () -> CommandList.read("list", FOLDER.toString(), warning -> {}))
                .ifPresent(commands -> {
                    String text = commands.toString(ISO_8859_1);
                    assertThat(text).endsWith("\n").doesNotContain("\0", "\r\n");
                    assertThat(text.substring(0, text.length() - 1).split("\n", -1))
                            .noneMatch(line -> line.matches("(?s)[ \t]*+(#.*)?"));
                });
    }

    @Provide
    Arbitrary<byte[]> lists() {
        String list = "# sweep\r\necho 'a b'\r\n\r\n  true # c\n";
        return Fuzz.bytesNear(list, list.replace("\n", ""), new String(list.getBytes(UTF_16), ISO_8859_1));
    }

    @Property(seed = "1")
    void keyIsTheCertificatesOrIsRefused(@ForAll("pems") byte[] content) {
        Path file = Fuzz.write("both.pem", content);
        valueOrRefusal(ConfigException.class, () -> PemFiles.keyAndChain(file, file))
                .ifPresent(identity -> assertThat(identity.key().getAlgorithm())
                        .isEqualTo(identity.chain().get(0).getPublicKey().getAlgorithm()));
    }

    /** Damaged in the text, and in what it encodes. */
    @Provide
    Arbitrary<byte[]> pems() throws IOException {
        String cert = sample("cert");
        String key = sample("key");
        return Arbitraries.oneOf(List.of(
                Fuzz.bytesNear(cert + key, key + cert + cert),
                Fuzz.bytesNear(sample("cert.der")).map(der -> pem("CERTIFICATE", der, key)),
                Fuzz.bytesNear(sample("key.der")).map(der -> pem("PRIVATE KEY", der, cert))));
    }

    @Property(seed = "1")
    void loginCanBeUsedOrIsRefused(@ForAll("logins") byte[] content) {
        Fuzz.write("login", content);
        valueOrRefusal(ConfigException.class, () -> Login.read(HOME).orElseThrow())
                .ifPresent(login -> {
                    assertThat(login.token()).matches("[!-~]+");
                    assertThat(login.nodes())
                            .isNotEmpty()
                            .allMatch(node -> URI.create("https://" + node).isAbsolute());
                });
    }

    @Provide
    Arbitrary<byte[]> logins() {
        return Fuzz.bytesNear("#c\nnodes=gpu-1\\:50051,[\\:\\:1]\\:9\ntoken=t\nauthority=a\nca_file=/\\u00e9.pem\n");
    }

    @Property(seed = "1")
    void endpointCanBeUsedOrIsAbsent(@ForAll("endpoints") byte[] content) {
        Fuzz.write("endpoint", content);
        Endpoint.read(HOME).map(Endpoint::localApi).ifPresent(api -> {
            assertThat(api.port()).isBetween(0, 65_535);
            assertThat(URI.create("http://" + api + "/").getAuthority()).isEqualTo(api.toString());
        });
    }

    @Provide
    Arbitrary<byte[]> endpoints() {
        String rest = "\npid=1\nnode_name=a\ngrpc_port=50051\nhttp_port=9090\nwarning.0=b\n";
        return Fuzz.bytesNear("host=127.0.0.1" + rest, "host=\\:\\:1\nloopback_port=4000" + rest);
    }

    private static String sample(String name) throws IOException {
        return Files.readString(FOLDER.resolve(name), ISO_8859_1);
    }

    private static byte[] pem(String label, byte[] der, String rest) {
        return ("-----BEGIN " + label + "-----\n" + Base64.getMimeEncoder().encodeToString(der) + "\n-----END " + label
                        + "-----\n" + rest)
                .getBytes(ISO_8859_1);
    }
}
