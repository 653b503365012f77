package io.berth.store;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.InvalidProtocolBufferException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.function.LongSupplier;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;

/** A database that is known to be Berth's, whole and of a format that this release reads. One that is not is left as it is. */
public final class DatabaseFile {
    private static final int BUSY_TIMEOUT_MS = 10_000;

    /** Reading every page of a larger file would delay each start; damage there is reported when it is reached. */
    private static final long LARGEST_CHECKED_BYTES = 256L << 20;

    /** With less than this free, a failed write is taken for a full disk whatever SQLite calls it. */
    private static final long NEARLY_FULL_BYTES = 1 << 20;

    /** Installing a long copy grows the log far beyond its working size. */
    private static final int LARGEST_IDLE_LOG_BYTES = 64 << 20;

    private final Path path;

    private DatabaseFile(Path path) {
        this.path = path;
    }

    /**
     * The last two arguments matter only if the database has to be created: a founder's is a cluster of one, and any
     * other is blank until a leader has filled it.
     */
    public static DatabaseFile openOrCreate(Path path, LongSupplier firstJobId, boolean founder) {
        DatabaseFile file = new DatabaseFile(path.toAbsolutePath());
        try {
            if (!Files.exists(path)) {
                file.create(firstJobId.getAsLong(), founder);
            }
        } catch (IOException | SQLException failure) {
            throw file.explain(failure);
        }
        return open(path);
    }

    public static DatabaseFile open(Path path) {
        DatabaseFile file = new DatabaseFile(path.toAbsolutePath());
        try {
            file.checkHeader();
            file.checkPages();
        } catch (IOException | SQLException failure) {
            throw file.explain(failure);
        }
        return file;
    }

    /** In one read transaction. The copy has no log, and no free pages with what was deleted. */
    void copyTo(Path copy) {
        try (Connection connection = connectToRead();
                PreparedStatement vacuum = connection.prepareStatement("VACUUM INTO ?")) {
            vacuum.setString(1, copy.toAbsolutePath().toString());
            vacuum.execute();
        } catch (SQLException failure) {
            boolean targetIsFull = (failure.getErrorCode() & 0xff) == SQLiteErrorCode.SQLITE_FULL.code;
            throw (targetIsFull ? new DatabaseFile(copy.toAbsolutePath()) : this).explain(failure);
        }
    }

    /** With no write-ahead log, so that the file alone holds everything, and may lie on a network's disk. */
    Connection connectAlone() throws SQLException {
        return config().createConnection(url(path));
    }

    Connection connectToWrite() throws SQLException {
        SQLiteConfig config = config();
        config.setJournalMode(SQLiteConfig.JournalMode.WAL);
        config.setJournalSizeLimit(LARGEST_IDLE_LOG_BYTES);
        // On macOS a plain fsync leaves the data in the drive's cache.
        config.enableFullSync(true);
        return config.createConnection(url(path));
    }

    Connection connectToRead() throws SQLException {
        SQLiteConfig config = config();
        config.setReadOnly(true);
        return config.createConnection(url(path));
    }

    StoreException explain(Exception failure) {
        int code = failure instanceof SQLException sql ? sql.getErrorCode() & 0xff : -1;
        if (code == SQLiteErrorCode.SQLITE_CORRUPT.code
                || code == SQLiteErrorCode.SQLITE_NOTADB.code
                || failure instanceof InvalidProtocolBufferException) {
            return damaged(String.valueOf(failure.getMessage()));
        }
        if (code == SQLiteErrorCode.SQLITE_FULL.code || directory().toFile().getUsableSpace() < NEARLY_FULL_BYTES) {
            return new StoreException("the disk that holds " + path + " is full. Free some space.", true, failure);
        }
        return unusable(failure);
    }

    StoreException otherMasterCount(long recorded, int configured) {
        return new StoreException(
                "the database " + path + " belongs to a cluster of " + recorded + " masters, but this node is"
                        + " configured with " + configured + ". List the same " + recorded
                        + " masters in master_addr again; only a cluster of one can change its size.",
                false,
                null);
    }

    StoreException unusable(Exception failure) {
        return new StoreException(
                "the database " + path + " cannot be used: " + failure + ". Check the disk and the file's permissions.",
                false,
                failure);
    }

    /** The file appears whole or not at all, so one that exists and is empty can only be damaged. */
    private void create(long firstJobId, boolean founder) throws IOException, SQLException {
        Path log = sibling("-wal");
        if (Files.exists(log) && Files.size(log) > 0) {
            throw new StoreException(
                    "the database " + path + " is missing, but its log " + log
                            + " is not. Put the database back, or move the log aside too to start with an empty queue.",
                    false,
                    null);
        }
        Path draft = sibling(".new");
        Files.deleteIfExists(draft);
        Files.deleteIfExists(sibling(".new-journal"));
        Files.createFile(draft);
        boolean posix = draft.getFileSystem().supportedFileAttributeViews().contains("posix");
        if (posix) {
            // It holds people's environments. SQLite gives its side files the same mode.
            Files.setPosixFilePermissions(draft, PosixFilePermissions.fromString("rw-------"));
        }
        try (Connection connection = config().createConnection(url(draft))) {
            Schema.create(connection, firstJobId, founder);
        }
        Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
        if (posix) {
            try (FileChannel directory = FileChannel.open(directory())) {
                directory.force(true);
            }
        }
    }

    private void checkHeader() throws IOException {
        DatabaseHeader header =
                DatabaseHeader.of(path).orElseThrow(() -> damaged("it does not begin as a SQLite database does"));
        if (!header.isBerths()) {
            throw damaged("it was not made by Berth");
        }
        if (header.format() > Schema.FORMAT_VERSION) {
            throw new StoreException(
                    "the database " + path + " has format " + header.format() + ", and this Berth reads up to format "
                            + Schema.FORMAT_VERSION + ". It was left as it is; run the newer Berth that wrote it.",
                    false,
                    null);
        }
    }

    private void checkPages() throws IOException, SQLException {
        if (Files.size(path) > LARGEST_CHECKED_BYTES) {
            return;
        }
        try (Connection connection = connectToRead();
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery("PRAGMA quick_check(1)")) {
            result.next();
            String verdict = result.getString(1);
            if (!verdict.equals("ok")) {
                throw damaged(verdict.replace('\n', ' '));
            }
        }
    }

    private StoreException damaged(String evidence) {
        return new StoreException(
                "the database " + path + " is damaged (" + evidence
                        + "). It was left as it is. Bring a backup back with `berth restore`,"
                        + " salvage it with sqlite3's .recover, or move " + path.getFileName()
                        + "* aside to start with an empty queue.",
                false,
                null);
    }

    private Path directory() {
        return requireNonNull(path.getParent());
    }

    private Path sibling(String suffix) {
        return path.resolveSibling(path.getFileName() + suffix);
    }

    private static SQLiteConfig config() {
        SQLiteConfig config = new SQLiteConfig();
        config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
        config.setBusyTimeout(BUSY_TIMEOUT_MS);
        config.setTempStore(SQLiteConfig.TempStore.MEMORY);
        config.setGetGeneratedKeys(false);
        return config;
    }

    /** As a URI, so that a question mark in the path is not taken for options. */
    private static String url(Path file) {
        return "jdbc:sqlite:" + file.toUri();
    }
}
