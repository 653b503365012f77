package io.berth.batch;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Berth's jar. A copy is named for its content, so an upgrade never changes the file that a pilot runs from. */
final class PilotJar {
    static final String COPIES = "berth-*.jar";

    private static final int DIGEST_BYTES = 8;

    private final Path file;
    private @Nullable FileTime digested;
    private String copyName = "";

    PilotJar(Path file) {
        this.file = file;
    }

    Path file() {
        return file;
    }

    String copyName() throws IOException {
        FileTime modified = Files.getLastModifiedTime(file);
        if (!modified.equals(digested)) {
            copyName = COPIES.replace("*", digest());
            digested = modified;
        }
        return copyName;
    }

    private String digest() throws IOException {
        try (InputStream content = Files.newInputStream(file)) {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            new DigestInputStream(content, digest).transferTo(OutputStream.nullOutputStream());
            return HexFormat.of().formatHex(digest.digest(), 0, DIGEST_BYTES);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every Java has SHA-256", e);
        }
    }
}
