package io.berth.verticles.monitor;

import io.berth.api.v1.Activity;
import io.berth.config.ConfigException;
import io.berth.config.PrivateFiles;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the activity across a restart, gzipped for the checksum. It is only a chart, so no failure is thrown. It blocks. */
final class ActivityFile {
    private static final Logger LOG = LoggerFactory.getLogger(ActivityFile.class);

    /** A full hour takes about 25 KB. */
    private static final int MAX_BYTES = 1 << 20;

    private final Path file;
    private boolean failing;

    ActivityFile(Path file) {
        this.file = file;
    }

    Activity read() {
        try (InputStream stored = Files.newInputStream(file);
                InputStream content = new GZIPInputStream(stored)) {
            byte[] bytes = content.readNBytes(MAX_BYTES);
            if (content.read() >= 0) {
                throw new IOException("it is too large");
            }
            return Activity.parseFrom(bytes);
        } catch (NoSuchFileException firstStart) {
            return Activity.getDefaultInstance();
        } catch (IOException damage) {
            LOG.warn("The last hour's activity is dropped, since {} cannot be read: {}", file, damage.toString());
            return Activity.getDefaultInstance();
        }
    }

    synchronized void write(Activity activity) {
        try {
            ByteArrayOutputStream stored = new ByteArrayOutputStream();
            try (OutputStream content = new GZIPOutputStream(stored)) {
                activity.writeTo(content);
            }
            PrivateFiles.writeAtomically(file, stored.toByteArray());
            failing = false;
        } catch (IOException | ConfigException failure) {
            if (!failing) {
                LOG.warn("The last hour's activity is not saved. {}", failure.getMessage());
            }
            failing = true;
        }
    }
}
