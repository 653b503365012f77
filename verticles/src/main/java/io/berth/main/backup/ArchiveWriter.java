package io.berth.main.backup;

import com.google.common.hash.Hasher;
import com.google.common.io.ByteStreams;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Writes a backup's zip file into an empty file. It is whole only after {@link #finish}. */
final class ArchiveWriter implements Closeable {
    private static final int BUFFER_BYTES = 64 << 10;

    private final Manifest manifest;
    private final Hasher digest;
    private final FileChannel file;
    private final ZipOutputStream zip;
    private final byte[] buffer = new byte[BUFFER_BYTES];

    ArchiveWriter(Path target, Manifest manifest) throws IOException {
        this.manifest = manifest;
        this.digest = manifest.beginDigest();
        this.file = FileChannel.open(target, StandardOpenOption.WRITE);
        this.zip = new ZipOutputStream(new BufferedOutputStream(Channels.newOutputStream(file), BUFFER_BYTES));
        // The machine's cores belong to the jobs.
        zip.setLevel(Deflater.BEST_SPEED);
    }

    /** Up to its present length, since a job may write faster than this reads. A missing file adds nothing, and throws. */
    void add(String name, Path source) throws IOException {
        FileTime time = Files.getLastModifiedTime(source);
        try (FileChannel content = FileChannel.open(source)) {
            add(name, time, ByteStreams.limit(Channels.newInputStream(content), content.size()));
        }
    }

    void add(String name, byte[] content) throws IOException {
        add(name, FileTime.from(manifest.time()), new ByteArrayInputStream(content));
    }

    void finish() throws IOException {
        zip.putNextEntry(new ZipEntry(Manifest.ENTRY));
        zip.write(manifest.seal(digest));
        zip.finish();
        zip.flush();
        file.force(true);
    }

    @Override
    public void close() throws IOException {
        try (file) {
            zip.close();
        }
    }

    private void add(String name, FileTime time, InputStream content) throws IOException {
        zip.putNextEntry(new ZipEntry(name).setLastModifiedTime(time));
        long length = 0;
        for (int read = content.read(buffer); read >= 0; read = content.read(buffer)) {
            zip.write(buffer, 0, read);
            digest.putBytes(buffer, 0, read);
            length += read;
        }
        Manifest.endFile(digest, length, name);
    }
}
