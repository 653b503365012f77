package io.berth.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** With files as OpenSSL writes them, since that is where a site's come from. */
class PemFilesTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "genrsa 2048",
                "genrsa -traditional 2048",
                "ecparam -genkey -name prime256v1",
                "ecparam -genkey -name secp384r1",
                "genpkey -algorithm ed25519"
            })
    void readsEachFormOfKey(String generate) throws Exception {
        shell("openssl " + generate + " >key && openssl req -x509 -key key -subj /CN=site >cert");

        assertThat(PemFiles.keyAndChain(directory.resolve("cert"), directory.resolve("key")))
                .hasToString("CN=site");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void howAFileWasSavedMakesNoDifference(String encoding) throws Exception {
        shell(
                "openssl ecparam -genkey -name prime256v1 >key && openssl req -x509 -key key -subj /CN=site | cat - key >both");
        Path file = directory.resolve("both");
        Files.writeString(file, "\uFEFF" + Files.readString(file).replace("\n", " \r\n  "), Charset.forName(encoding));

        assertThat(PemFiles.keyAndChain(file, file)).hasToString("CN=site");
    }

    @Test
    void badFileIsNamedWithItsFault() throws Exception {
        shell("""
                for key in key other; do openssl ecparam -genkey -name prime256v1 >$key; done
                openssl req -x509 -key key -subj /CN=site >cert
                openssl pkey -in key -aes128 -passout pass:secret >locked
                sed 3d cert >damaged
                head -4 cert | cat cert - >cut
                yes -- "-----BEGIN CERTIFICATE-----" | head -100000 >endless""");

        refused("cert", "other", "other is not the key of");
        refused("cert", "locked", "locked is protected by a passphrase");
        refused("cert", "cert", "cert holds no key");
        refused("key", "key", "key holds no certificate");
        refused("damaged", "key", "damaged holds a damaged certificate");
        refused("cut", "key", "cut holds a damaged certificate");
        refused("endless", "key", "endless holds a damaged certificate");
        refused("absent", "key", "absent: no such file");
    }

    private void refused(String cert, String key, String words) {
        assertThatThrownBy(() -> PemFiles.keyAndChain(directory.resolve(cert), directory.resolve(key)))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(words);
    }

    private void shell(String script) throws Exception {
        Process process = new ProcessBuilder("sh", "-ec", script)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .start();
        String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(printed).isZero();
    }
}
