package io.berth.main.backup;

import static io.berth.testing.Guard.promptly;
import static io.berth.testing.Guard.valueOrRefusal;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hasher;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.berth.config.ConfigException;
import io.berth.testing.Damage;
import io.berth.testing.FuzzFiles;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.JsonObject;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipOutputStream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class ArchiveFuzzTest {
    private static final Manifest MANIFEST = new Manifest(Instant.parse("2030-01-01T00:00:00Z"), "old", true);
    private static final byte[] CONTENT = "role: both\n".getBytes(UTF_8);
    private static final String LOG = "logs/0/7.0.1.out";

    @Property(seed = "1")
    void damagedBackupIsTheSameBackupOrIsRefused(@ForAll("backups") byte[] bytes) throws IOException {
        Path file = FuzzFiles.write("backup.zip", bytes);
        Optional<Archive> opened = valueOrRefusal(ConfigException.class, () -> Archive.open(file));
        if (opened.isPresent()) {
            Path home = Files.createTempDirectory(FuzzFiles.FOLDER, "home");
            try (Archive archive = opened.get()) {
                assertThat(archive.manifest()).isEqualTo(MANIFEST);
                archive.unpack(home);
                assertThat(Stream.of(Parts.DATABASE, Parts.CONFIG, LOG))
                        .allSatisfy(name -> assertThat(home.resolve(name)).hasBinaryContent(CONTENT));
            } finally {
                MoreFiles.deleteRecursively(home, RecursiveDeleteOption.ALLOW_INSECURE);
            }
        }
    }

    @Provide
    Arbitrary<byte[]> backups() throws IOException {
        return Damage.toBytes(backupWith(LOG));
    }

    @Property(seed = "1", tries = 500)
    void noNameLeadsOutOfTheHomeEvenWithTheRightChecksum(@ForAll("names") String name) throws IOException {
        Path file = FuzzFiles.write("backup.zip", backupWith(name));
        Optional<Archive> opened = valueOrRefusal(ConfigException.class, () -> Archive.open(file));
        if (opened.isPresent()) {
            opened.get().close();
            assertThat(name).doesNotStartWith("/").doesNotContain("\0").doesNotContainPattern("(^|/)\\.\\.(/|\\z)");
        }
    }

    @Example
    void nameThatNoFileCanHaveIsRefused() throws IOException {
        Path file = FuzzFiles.write("backup.zip", backupWith("logs/a\0b"));

        assertThat(valueOrRefusal(ConfigException.class, () -> Archive.open(file)))
                .isEmpty();
    }

    @Provide
    Arbitrary<String> names() {
        return Damage.toText(LOG, "keys/../ca.pem").filter(name -> name.length() < 20_000);
    }

    @Property(seed = "1")
    void manifestIsWholeOrIsRefused(@ForAll("manifests") byte[] text) {
        promptly(() -> {
            try {
                Manifest.Sealed sealed = Manifest.parse(Path.of("backup.zip"), text);
                assertThat(sealed).hasNoNullFieldsOrProperties();
                assertThat(sealed.manifest()).hasNoNullFieldsOrProperties();
            } catch (ZipException damaged) {
                assertThat(damaged).hasMessageStartingWith(Manifest.ENTRY);
            } catch (ConfigException newer) {
                assertThat(newer).hasMessageContaining("the newer Berth");
            }
        });
    }

    @Provide
    Arbitrary<byte[]> manifests() {
        return Damage.toBytes(MANIFEST.seal(MANIFEST.beginDigest()));
    }

    @Example
    void manifestWithANullIsNoCrash() {
        for (String key : List.of("format", "time", "node", "current", "sha256")) {
            byte[] text = new JsonObject(Buffer.buffer(MANIFEST.seal(MANIFEST.beginDigest())))
                    .putNull(key)
                    .toBuffer()
                    .getBytes();
            manifestIsWholeOrIsRefused(text);
        }
    }

    /** Unlike {@link ArchiveWriter}, this never reads the clock, so the bytes are always the same. */
    private static byte[] backupWith(String log) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Hasher digest = MANIFEST.beginDigest();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            for (String name : List.of(Parts.DATABASE, Parts.CONFIG, log)) {
                add(zip, name, CONTENT);
                Manifest.endFile(digest.putBytes(CONTENT), CONTENT.length, name);
            }
            add(zip, Manifest.ENTRY, MANIFEST.seal(digest));
        }
        return bytes.toByteArray();
    }

    private static void add(ZipOutputStream zip, String name, byte[] content) throws IOException {
        zip.putNextEntry(new ZipEntry(name).setLastModifiedTime(FileTime.from(MANIFEST.time())));
        zip.write(content);
    }
}
