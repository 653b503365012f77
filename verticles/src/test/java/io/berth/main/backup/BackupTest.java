package io.berth.main.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.api.Ids;
import io.berth.api.v1.LogStream;
import io.berth.config.ConfigException;
import io.berth.config.Home;
import io.berth.config.HostPort;
import io.berth.config.Membership;
import io.berth.config.NodeLock;
import io.berth.config.Settings;
import io.berth.runner.logs.LogFiles;
import io.berth.store.DatabaseFile;
import io.berth.store.StoreException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Backups of a home with a real database, and restores of them. */
class BackupTest {
    private static final Instant TAKEN = Instant.parse("2030-01-01T00:00:00Z");
    private static final String LOG = "logs/0/7.0.1.out";

    private Path directory;
    private Home old;
    private Home fresh;
    private Path file;

    @BeforeEach
    void makeHome(@TempDir Path temporary) throws IOException {
        directory = temporary;
        old = Home.at(temporary.resolve("old"));
        fresh = Home.at(temporary.resolve("new"));
        file = temporary.resolve("berth.zip");
        write(old, "config.yaml", "# Ours.\nnode_name: old\n");
        write(old, "keys/ca.pem", "authority");
        write(old, "keys/lists/revoked", "serials");
        write(old, "node-id", "id-old\n");
        write(old, LOG, "output");
        DatabaseFile.openOrCreate(old.database(), () -> 8, true);
    }

    @Test
    void everyPartComesBackPrivateAndLogsKeepTheirDates() throws IOException {
        FileTime ended = FileTime.from(Instant.parse("2029-12-01T00:00:00Z"));
        Files.setLastModifiedTime(old.directory().resolve(LOG), ended);
        Path output = Files.writeString(directory.resolve("train.log"), "the user's own");
        Files.createSymbolicLink(old.jobLogs().resolve("0/6.0.1.out"), output);

        backUp(true, false);
        Restore.Result result = restore(fresh, TAKEN);

        assertThat(result.setAside()).isEmpty();
        assertThat(fresh.configFile()).hasContent("# Ours.\nnode_name: old\n");
        assertThat(fresh.keys().resolve("lists/revoked")).hasContent("serials");
        assertThat(fresh.nodeIdFile()).hasContent("id-old");
        assertThat(Files.getLastModifiedTime(fresh.directory().resolve(LOG))).isEqualTo(ended);
        assertThat(new LogFiles(fresh.jobLogs())
                        .tail(Ids.attempt(6, 0, 1), LogStream.STDOUT, 100)
                        .toStringUtf8())
                .isEqualTo("the user's own");
        for (Path secret : List.of(file, fresh.database(), fresh.keys().resolve("ca.pem"), fresh.jobLogs())) {
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(secret)))
                    .endsWith("------");
        }
        try (Stream<Path> all = Files.walk(directory)) {
            assertThat(all).noneMatch(Scratch::isOne);
        }
    }

    @Test
    void existingFileIsReplacedOnlyOnRequestAndNeverByAFailure() throws IOException {
        Files.writeString(file, "yesterday's");
        assertThatThrownBy(() -> backUp(true, false)).hasMessageContaining("--force");
        Files.move(old.database(), directory.resolve("voter.db"));
        DatabaseFile.openOrCreate(old.database(), () -> 1, false);

        assertThatThrownBy(() -> backUp(true, true)).hasMessageContaining("has not been filled");
        assertThat(file).hasContent("yesterday's");
    }

    @Test
    void idsClearTheOldClustersAnEarlierRestoresAndThoseOfTheHomesLogs() throws IOException {
        backUp(false, false);

        assertThat(restore(fresh, TAKEN.minusSeconds(60)).nextJobId()).isEqualTo(1_000_008);
        assertThat(fresh.jobLogs()).doesNotExist();
        assertThat(restore(fresh, TAKEN.plus(Duration.ofDays(1))).nextJobId()).isEqualTo(1_864_008);
        write(fresh, "logs/5000/5000000.0.1.out", "");
        assertThat(restore(fresh, TAKEN).nextJobId()).isEqualTo(5_000_001);
    }

    @Test
    void anotherNodesFilesAreMovedAside() throws IOException {
        backUp(true, false);
        List<String> parts =
                List.of("config.yaml", "berth.db", "berth.db-wal", "keys/ca.pem", "node-id", LOG, "work/7/model");
        for (String part : parts) {
            write(fresh, part, "earlier " + part);
        }

        Path aside = restore(fresh, TAKEN).setAside().orElseThrow();

        parts.forEach(part -> assertThat(aside.resolve(part)).hasContent("earlier " + part));
        assertThat(fresh.directory().resolve(LOG)).hasContent("output");
        assertThat(fresh.directory().resolve("berth.db-wal")).doesNotExist();
    }

    @Test
    void nodeThatMadeTheBackupKeepsItsNewerLogsAndGetsLostOnesBack() throws IOException {
        write(old, "logs/0/5.0.1.out", "lost");
        backUp(true, false);
        Files.delete(old.jobLogs().resolve("0/5.0.1.out"));
        write(old, LOG, "output, and more");

        assertThat(restore(old, TAKEN).setAside().orElseThrow().resolve("berth.db"))
                .exists();

        assertThat(old.directory().resolve(LOG)).hasContent("output, and more");
        assertThat(old.jobLogs().resolve("0/5.0.1.out")).hasContent("lost");
    }

    @Test
    void homeWithARunningNodeIsRefused() {
        backUp(true, false);
        NodeLock lock = NodeLock.acquire(fresh);
        try (lock) {
            assertThatThrownBy(() -> restore(fresh, TAKEN)).hasMessageContaining("already running");
            assertThat(fresh.keys()).doesNotExist();
        }
    }

    @Test
    void addressesOfAnotherMachineGiveWayToLoopback() throws IOException {
        write(old, "config.yaml", """
                bind_addr: 192.0.2.1
                advertise_addr: 192.0.2.1
                master_addr:
                  - 192.0.2.1
                  - 192.0.2.2
                  - 192.0.2.3
                kill_grace: 7s
                """);
        backUp(true, false);

        Restore.Result result = restore(fresh, TAKEN);

        assertThat(fresh.configFile()).hasContent("bind_addr: '127.0.0.1'\nkill_grace: 7s\n");
        assertThat(String.join("\n", Advice.steps(result))).contains("Stop every old master", "loopback only");
    }

    @Test
    void oneOfThreeKeepsItsOwnSeatOrTakesTheGivenAddress() throws IOException {
        write(old, "config.yaml", "bind_addr: 127.0.0.3\nmaster_addr: 127.0.0.2,127.0.0.3,127.0.0.4\n");
        backUp(true, false);

        restore(fresh, TAKEN);
        assertThat(settings(fresh).membership().masters()).containsExactly(new HostPort("127.0.0.3", 7946));

        new Restore(fresh, fresh.configFile(), Optional.of("127.0.0.9"), false).from(file, TAKEN);
        Membership moved = settings(fresh).membership();
        assertThat(moved.bindAddress()).isEqualTo("127.0.0.9");
        assertThat(moved.masters()).containsExactly(new HostPort("127.0.0.9", 7946));
    }

    @Test
    void siteCertificatesThatTheNewMachineLacksComeFromTheBackup() throws IOException {
        write(old, "config.yaml", "tls:\n  cert_file: site.pem\n  key_file: site.key\n");
        write(old, "site.pem", "certificate");
        write(old, "site.key", "key");
        backUp(true, false);

        restore(fresh, TAKEN);

        assertThat(settings(fresh).access().tls()).isTrue();
        assertThat(Path.of(settings(fresh).access().keyFile()))
                .startsWith(fresh.directory())
                .hasContent("key");
    }

    @Test
    void backupThatIsCutShortOrIsNoneIsRefused() throws IOException {
        backUp(true, false);
        byte[] whole = Files.readAllBytes(file);
        for (int length : List.of(0, 3, whole.length / 2, whole.length - 1)) {
            Files.write(file, Arrays.copyOf(whole, length));
            assertRefused("cut short");
        }
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
            zip.putNextEntry(new ZipEntry("holiday.jpg"));
        }
        assertRefused("is not a backup");
    }

    @Test
    void flippedBitIsRefusedOrChangesNoContent() throws IOException {
        backUp(true, false);
        byte[] whole = Files.readAllBytes(file);
        Random random = new Random(1);
        int refused = 0;
        for (int round = 0; round < 500; round++) {
            byte[] damaged = whole.clone();
            int at = random.nextInt(whole.length);
            damaged[at] = (byte) (damaged[at] ^ (1 << random.nextInt(8)));
            // Each under a name of its own, since the JDK remembers a zip file's index by its date.
            try (Archive archive = Archive.open(Files.write(directory.resolve(round + ".zip"), damaged))) {
                assertThat(archive.manifest()).isEqualTo(new Manifest(TAKEN, "old", true));
            } catch (ConfigException refusal) {
                refused++;
            }
        }
        assertThat(refused).isGreaterThan(250);
    }

    @Test
    void fileThatWasEditedAndPackedAgainIsRefused() throws IOException {
        backUp(true, false);
        repack(LOG, text -> text + "!");

        assertRefused("do not match their checksum");
    }

    @Test
    void newerBackupIsRefused() throws IOException {
        backUp(true, false);
        repack(Manifest.ENTRY, text -> "{\"format\": 2, \"time\": []}");

        assertRefused("has format 2");
    }

    @Test
    void backupOfANewerDatabaseIsRefused() throws IOException {
        byte[] database = Files.readAllBytes(old.database());
        ByteBuffer.wrap(database).putInt(60, 2);
        pack(database, LOG);
        write(fresh, "berth.db", "earlier");

        assertThatThrownBy(() -> restore(fresh, TAKEN))
                .isInstanceOf(StoreException.class)
                .hasMessageContaining("has format 2");
        assertThat(fresh.database()).hasContent("earlier");
        assertThat(fresh.configFile()).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(strings = {"../outside", "logs/../../outside", "/logs/x", "logs//x", "supervisor/x"})
    void nameThatHasNoPlaceInAHomeIsRefused(String name) throws IOException {
        pack(Files.readAllBytes(old.database()), name);

        assertRefused("has no place in a home");
    }

    private void assertRefused(String cause) {
        assertThatThrownBy(() -> restore(fresh, TAKEN))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(cause);
        assertThat(fresh.directory()).doesNotExist();
    }

    private void pack(byte[] database, String otherName) throws IOException {
        try (ArchiveWriter archive = new ArchiveWriter(Files.createFile(file), new Manifest(TAKEN, "old", true))) {
            archive.add(Parts.DATABASE, database);
            archive.add(Parts.CONFIG, new byte[0]);
            archive.add(otherName, new byte[1]);
            archive.finish();
        }
    }

    private void repack(String name, UnaryOperator<String> edit) throws IOException {
        try (ZipFile original = new ZipFile(
                        Files.move(file, directory.resolve("original.zip")).toFile());
                ZipOutputStream edited = new ZipOutputStream(Files.newOutputStream(file))) {
            for (ZipEntry entry : original.stream().toList()) {
                byte[] content = original.getInputStream(entry).readAllBytes();
                edited.putNextEntry(new ZipEntry(entry.getName()));
                edited.write(
                        entry.getName().equals(name)
                                ? edit.apply(new String(content, UTF_8)).getBytes(UTF_8)
                                : content);
            }
        }
    }

    private void backUp(boolean withLogs, boolean replace) {
        new Backup(old, old.configFile(), settings(old), withLogs).write(file, replace, TAKEN, database -> true);
    }

    private Restore.Result restore(Home home, Instant now) {
        return new Restore(home, home.configFile(), Optional.empty(), false).from(file, now);
    }

    private static Settings settings(Home home) {
        return Settings.load(home, Optional.empty(), Map.of()).settings();
    }

    private static void write(Home home, String name, String text) throws IOException {
        Path path = home.directory().resolve(name);
        Files.createDirectories(path.getParent());
        Files.writeString(path, text);
    }
}
