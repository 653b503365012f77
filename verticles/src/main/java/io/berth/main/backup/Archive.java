package io.berth.main.backup;

import com.google.common.base.Splitter;
import com.google.common.hash.Funnels;
import com.google.common.hash.Hasher;
import com.google.common.io.ByteStreams;
import com.google.common.math.LongMath;
import io.berth.api.Text;
import io.berth.config.ConfigException;
import io.berth.config.PrivateFiles;
import java.io.Closeable;
import java.io.EOFException;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/** A backup that has been read to its end and found whole, of a known format, and to hold only what a home may. */
final class Archive implements Closeable {
    private static final int LONGEST_MANIFEST_BYTES = 64 << 10;
    private static final int BLOCK_BYTES = 4096;

    private final ZipFile zip;
    private final Manifest manifest;
    private final List<? extends ZipEntry> entries;

    private Archive(Path file, ZipFile zip) throws IOException {
        this.zip = zip;
        ZipEntry manifestEntry = zip.getEntry(Manifest.ENTRY);
        if (manifestEntry == null) {
            throw new ConfigException(file + " is not a backup of Berth: it has no " + Manifest.ENTRY
                    + ". Give a file that `berth backup` wrote.");
        }
        Manifest.Sealed sealed;
        try (InputStream text = zip.getInputStream(manifestEntry)) {
            sealed = Manifest.parse(file, text.readNBytes(LONGEST_MANIFEST_BYTES));
        }
        this.manifest = sealed.manifest();
        this.entries = zip.stream()
                .filter(entry -> !entry.getName().equals(Manifest.ENTRY))
                .toList();
        checkNames();
        if (!digest().equals(sealed.sha256())) {
            throw new ZipException("its contents do not match their checksum");
        }
    }

    static Archive open(Path file) {
        try {
            ZipFile zip = openZip(file);
            try {
                return new Archive(file, zip);
            } catch (IOException | RuntimeException failure) {
                zip.close();
                throw failure;
            }
        } catch (ZipException | EOFException | IllegalArgumentException damage) {
            throw new ConfigException(
                    "The backup " + file + " is damaged or was altered (" + damage.getMessage()
                            + "). Nothing was changed. Copy it again, or use another.",
                    damage);
        } catch (IOException failure) {
            throw ConfigException.cannot("read the backup " + file, failure, "Check its path and permissions.");
        }
    }

    Manifest manifest() {
        return manifest;
    }

    boolean hasLogs() {
        return entries.stream().anyMatch(entry -> Parts.LOGS.contains(partOf(entry)));
    }

    /** On a disk, where even a short log takes a block. */
    long unpackedBytes() {
        return entries.stream()
                .mapToLong(entry -> entry.getSize() + BLOCK_BYTES)
                .reduce(0, LongMath::saturatedAdd);
    }

    /** For the owner alone, and with the dates by which logs expire. */
    void unpack(Path directory) throws IOException {
        for (ZipEntry entry : entries) {
            Path file = directory.resolve(entry.getName());
            PrivateFiles.createDirectory(Objects.requireNonNull(file.getParent()));
            try (InputStream content = zip.getInputStream(entry)) {
                if (Parts.LOGS.contains(partOf(entry)) || entry.getName().equals(Parts.DATABASE)) {
                    // SQLite syncs the database when it is next written, and a log is never synced.
                    Files.copy(content, file);
                    PrivateFiles.restrict(file);
                } else {
                    PrivateFiles.writeAtomically(file, content.readAllBytes());
                }
            }
            Files.setLastModifiedTime(file, entry.getLastModifiedTime());
        }
    }

    @Override
    public void close() throws IOException {
        zip.close();
    }

    private static ZipFile openZip(Path file) throws IOException {
        // Unlike ZipFile, this says in words why a file cannot be read.
        Files.newInputStream(file).close();
        try {
            return new ZipFile(file.toFile());
        } catch (ZipException | EOFException noIndex) {
            throw new ConfigException(
                    file + " is cut short, or is not a backup of Berth (" + noIndex.getMessage()
                            + "). Nothing was changed. Give the whole file that `berth backup` wrote.",
                    noIndex);
        }
    }

    private void checkNames() throws ZipException {
        for (ZipEntry entry : entries) {
            boolean stays = Splitter.on('/').splitToStream(entry.getName()).allMatch(Archive::isPlainName);
            if (!stays || !Parts.ALL.contains(partOf(entry))) {
                throw new ZipException("'" + Text.abbreviate(entry.getName(), 100) + "' has no place in a home");
            }
        }
        for (String needed : List.of(Parts.DATABASE, Parts.CONFIG)) {
            if (zip.getEntry(needed) == null) {
                throw new ZipException("it has no " + needed);
            }
        }
    }

    /** On Windows, a backslash or a colon would leave the folder too. */
    private static boolean isPlainName(String step) {
        return !List.of("", ".", "..").contains(step)
                && step.indexOf('\0') < 0
                && (File.separatorChar == '/' || !(step.contains("\\") || step.contains(":")));
    }

    private String digest() throws IOException {
        Hasher digest = manifest.beginDigest();
        for (ZipEntry entry : entries) {
            try (InputStream content = zip.getInputStream(entry)) {
                long length = ByteStreams.limit(content, entry.getSize()).transferTo(Funnels.asOutputStream(digest));
                if (length != entry.getSize() || content.read() >= 0) {
                    throw new ZipException("a file has another length than its index gives");
                }
                Manifest.endFile(digest, length, entry.getName());
            }
        }
        return digest.hash().toString();
    }

    private static String partOf(ZipEntry entry) {
        return Splitter.on('/').split(entry.getName()).iterator().next();
    }
}
