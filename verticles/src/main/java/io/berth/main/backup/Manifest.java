package io.berth.main.backup;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.berth.config.ConfigException;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.DecodeException;
import io.vertx.core.json.JsonObject;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Objects;
import java.util.zip.ZipException;

/**
 * What a backup says of itself.
 *
 * @param current whether it is known to hold all that had been acknowledged at that time
 */
record Manifest(Instant time, String node, boolean current) {
    static final String ENTRY = "berth-backup.json";
    static final int FORMAT = 1;

    /** With the digest that it was written with. */
    record Sealed(Manifest manifest, String sha256) {}

    /** The format is looked at first, since a newer one may lack any other key. */
    static Sealed parse(Path backup, byte[] text) throws ZipException {
        try {
            JsonObject json = new JsonObject(Buffer.buffer(text));
            // The getters' defaults stand in for a missing key, but not for a null.
            json.getMap().values().removeIf(Objects::isNull);
            long format = json.getLong("format", 0L);
            if (format > FORMAT) {
                throw new ConfigException("The backup " + backup + " has format " + format
                        + ", and this Berth reads up to format " + FORMAT
                        + ". Nothing was changed; restore it with the newer Berth that wrote it.");
            }
            if (format < 1) {
                throw new ZipException(ENTRY + " names no format");
            }
            return new Sealed(
                    new Manifest(
                            Instant.parse(json.getString("time", "")),
                            json.getString("node", ""),
                            json.getBoolean("current", false)),
                    json.getString("sha256", ""));
        } catch (DecodeException | ClassCastException | DateTimeException malformed) {
            throw new ZipException(ENTRY + " cannot be understood");
        }
    }

    /** The digest goes on over each file's content, length and name. */
    Hasher beginDigest() {
        return Hashing.sha256()
                .newHasher()
                .putLong(time.getEpochSecond())
                .putBoolean(current)
                .putString(node + "\n", StandardCharsets.UTF_8);
    }

    static void endFile(Hasher digest, long length, String name) {
        digest.putLong(length).putString(name + "\n", StandardCharsets.UTF_8);
    }

    byte[] seal(Hasher digest) {
        JsonObject json = new JsonObject()
                .put("format", FORMAT)
                .put("time", time.toString())
                .put("node", node)
                .put("current", current)
                .put("sha256", digest.hash().toString());
        return (json.encode() + "\n").getBytes(StandardCharsets.UTF_8);
    }
}
