package io.berth.store;

import static io.berth.store.Records.batch;
import static io.berth.store.Records.job;
import static io.berth.store.Records.soleMaster;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.berth.api.records.Changes;
import io.berth.api.v1.JobState;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DatabaseFileTest {
    private static final int PAGE = 4096;

    private Path path;

    @BeforeEach
    void create(@TempDir Path directory) {
        path = directory.resolve("berth.db");
        try (Disk disk = new Disk(DatabaseFile.openOrCreate(path, () -> 42, true), 1)) {
            Proposer proposer = soleMaster(disk);
            long epoch = proposer.takeOver().toCompletableFuture().join().getEpoch();
            assertThat(proposer.commit(batch(epoch, Changes.newBuilder().addJobs(job(1, JobState.QUEUED)))))
                    .isCompleted();
        }
    }

    @Test
    void newDatabaseIsPrivateSyncedAndCountsFromTheGivenId() throws Exception {
        DatabaseFile file = DatabaseFile.openOrCreate(path, () -> 1, true);
        try (Disk disk = new Disk(file, 1);
                Sql sql = Sql.open(file, true)) {
            assertThat(soleMaster(disk)
                            .takeOver()
                            .toCompletableFuture()
                            .join()
                            .getChanges()
                            .getNextJobId())
                    .isEqualTo(42);
            assertThat(sql.numbers("PRAGMA synchronous")).as("FULL").containsExactly(2L);
            for (String name : new String[] {"berth.db", "berth.db-wal"}) {
                assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path.resolveSibling(name))))
                        .isEqualTo("rw-------");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 50, PAGE, 3 * PAGE + 7})
    void truncatedDatabaseIsRefusedUntouched(int length) throws Exception {
        Files.write(path, Arrays.copyOf(Files.readAllBytes(path), length));

        assertRefusedUntouched("is damaged");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3})
    void overwrittenPageIsRefusedUntouched(int page) throws Exception {
        byte[] bytes = Files.readAllBytes(path);
        Arrays.fill(bytes, page * PAGE, (page + 1) * PAGE, (byte) 0x5a);
        Files.write(path, bytes);

        assertRefusedUntouched("is damaged");
    }

    @Test
    void newerFormatIsRefusedUntouched() throws Exception {
        execute("PRAGMA user_version = 999");

        assertRefusedUntouched("has format 999");
        assertThat(files()).containsOnlyKeys(path);
    }

    @Test
    void newerFormatThatACrashLeftInTheLogIsRefusedUntouched(@TempDir Path crashed) throws Exception {
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + path);
                Statement statement = connection.createStatement()) {
            statement.execute("UPDATE disk SET next_job_id = 43");
            statement.execute("PRAGMA user_version = 2");
            statement.execute("UPDATE disk SET next_job_id = 44");
            for (String name : List.of("berth.db", "berth.db-wal", "berth.db-shm")) {
                Files.copy(path.resolveSibling(name), crashed.resolve(name));
            }
        }
        path = crashed.resolve("berth.db");

        Map<Path, ByteString> before = files();

        assertRefusedUntouched("has format 2");
        assertThat(files()).isEqualTo(before);
    }

    @Test
    void anotherProgramsDatabaseIsRefusedUntouched() throws Exception {
        Files.delete(path);
        execute("CREATE TABLE jobs (id)");

        assertRefusedUntouched("not made by Berth");
    }

    @Test
    void logWithoutItsDatabaseIsKept() throws Exception {
        Files.delete(path);
        Path log = Files.writeString(path.resolveSibling("berth.db-wal"), "commits");

        assertThatThrownBy(() -> DatabaseFile.openOrCreate(path, () -> 1, true)).hasMessageContaining("is missing");

        assertThat(log).hasContent("commits");
        assertThat(path).doesNotExist();
    }

    private void assertRefusedUntouched(String cause) throws Exception {
        byte[] before = Files.readAllBytes(path);
        assertThatThrownBy(() -> DatabaseFile.openOrCreate(path, () -> 1, true))
                .isInstanceOf(StoreException.class)
                .hasMessageContainingAll(path.toString(), cause, "left as it is");
        assertThat(path).hasBinaryContent(before);
    }

    private Map<Path, ByteString> files() throws IOException {
        Map<Path, ByteString> files = new HashMap<>();
        try (DirectoryStream<Path> all = Files.newDirectoryStream(path.getParent())) {
            for (Path file : all) {
                files.put(file, ByteString.copyFrom(Files.readAllBytes(file)));
            }
        }
        return files;
    }

    private void execute(String sql) throws Exception {
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + path);
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
