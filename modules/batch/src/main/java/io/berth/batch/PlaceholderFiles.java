package io.berth.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.berth.api.Ids;
import io.berth.config.ConfigException;
import io.berth.config.PrivateFiles;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A file for each placeholder that may exist, written before it is submitted, so that a crash leaks none. */
final class PlaceholderFiles {
    private static final Logger LOG = LoggerFactory.getLogger(PlaceholderFiles.class);

    /** The attempt's job, index and number; CPUs; walltime in milliseconds; then the batch id and the account. */
    private static final Pattern CONTENT =
            Pattern.compile("(\\d{1,18})\\.(\\d{1,9})\\.(\\d{1,9}) (\\d{1,9}) (\\d{1,18})\n(.*)\n(.+)\n");

    private final Path directory;

    PlaceholderFiles(Path directory) {
        this.directory = directory;
    }

    List<Placeholder> readAll() throws IOException {
        PrivateFiles.createDirectory(directory);
        List<Placeholder> found = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(directory, "berth-*")) {
            for (Path file : files) {
                Matcher fields = CONTENT.matcher(new String(Files.readAllBytes(file), UTF_8));
                if (fields.matches()) {
                    found.add(Placeholder.recovered(
                            need(fields), file.getFileName().toString(), fields.group(6)));
                } else {
                    LOG.warn("{} is damaged. Remove it, and the batch job of that name.", file);
                }
            }
        }
        return found;
    }

    void write(Placeholder placeholder) throws BatchException {
        Bookings.Need need = placeholder.need;
        String content = Ids.format(need.attempt()) + " " + need.cpus() + " "
                + need.walltime().toMillis() + "\n" + placeholder.id + "\n" + need.account() + "\n";
        try {
            PrivateFiles.writeAtomically(directory.resolve(placeholder.name), content.getBytes(UTF_8));
        } catch (ConfigException e) {
            throw new BatchException(String.valueOf(e.getMessage()), e);
        }
    }

    void delete(Placeholder placeholder) {
        try {
            Files.deleteIfExists(directory.resolve(placeholder.name));
        } catch (IOException e) {
            LOG.warn("The record of {} stays until the next start: {}", placeholder.name, e.toString());
        }
    }

    private static Bookings.Need need(Matcher fields) {
        return new Bookings.Need(
                Ids.attempt(
                        Long.parseLong(fields.group(1)),
                        Integer.parseInt(fields.group(2)),
                        Integer.parseInt(fields.group(3))),
                fields.group(7),
                Integer.parseInt(fields.group(4)),
                Duration.ofMillis(Long.parseLong(fields.group(5))));
    }
}
