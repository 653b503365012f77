package io.berth.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** The version of a home's files other than the database, which a worker lacks. A home with no such mark has the first. */
final class HomeFormat {
    private static final int NEWEST = 1;
    private static final int LONGEST_BYTES = 32;

    private HomeFormat() {}

    static void requireKnown(Home home) {
        Path mark = home.directory().resolve("format");
        if (!Files.exists(mark)) {
            return;
        }
        String format;
        try (InputStream content = Files.newInputStream(mark)) {
            format = new String(content.readNBytes(LONGEST_BYTES), ISO_8859_1).strip();
        } catch (IOException e) {
            throw ConfigException.cannot("read " + mark, e, "Check its permissions.");
        }
        if (!format.matches("[0-9]{1,9}") || Integer.parseInt(format) > NEWEST) {
            throw new ConfigException("The home " + home + " has format " + Quoting.quote(format)
                    + ", and this Berth reads up to format " + NEWEST
                    + ". It was left as it is; run the newer Berth that wrote it.");
        }
    }
}
