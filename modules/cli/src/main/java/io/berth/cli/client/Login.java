package io.berth.cli.client;

import static java.util.stream.Collectors.joining;

import io.berth.config.ConfigException;
import io.berth.config.Home;
import io.berth.config.HostPort;
import io.berth.config.PrivateFiles;
import io.berth.config.PropertiesText;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Stream;

/**
 * What {@code berth login} keeps: where the cluster is, how to know it, and how to be known to it.
 *
 * @param authority the fingerprint of the cluster's own authority; empty if the token had none
 * @param caFile the site's authorities; if empty, the system's
 */
public record Login(
        List<HostPort> nodes,
        String token,
        String authority,
        Optional<Path> caFile,
        Optional<Path> certFile,
        Optional<Path> keyFile) {
    public static final int DEFAULT_PORT = 50_051;

    public Login {
        nodes = List.copyOf(nodes);
    }

    public static Optional<Login> read(Home home) {
        Path file = home.loginFile();
        // The home may be root's, whose login is not this user's.
        if (!Files.exists(file) || LocalNode.belongsToAnother(home)) {
            return Optional.empty();
        }
        try (InputStream content = Files.newInputStream(file)) {
            Properties fields = new Properties();
            fields.load(content);
            return Optional.of(from(fields));
        } catch (IOException e) {
            throw ConfigException.cannot("read " + file, e, "Check its permissions.");
        } catch (IllegalArgumentException | NoSuchElementException e) {
            throw new ConfigException(file + " is damaged. Run `berth login` again, or `berth logout`.", e);
        }
    }

    /** False if there was none. */
    public static boolean remove(Home home) {
        try {
            return Files.deleteIfExists(home.loginFile());
        } catch (IOException e) {
            throw ConfigException.cannot("remove " + home.loginFile(), e, "Check its permissions.");
        }
    }

    public void write(Home home) {
        Properties fields = new Properties();
        fields.setProperty("nodes", nodes.stream().map(HostPort::toString).collect(joining(",")));
        fields.setProperty("token", token);
        fields.setProperty("authority", authority);
        caFile.ifPresent(file -> fields.setProperty("ca_file", file.toString()));
        certFile.ifPresent(file -> fields.setProperty("cert_file", file.toString()));
        keyFile.ifPresent(file -> fields.setProperty("key_file", file.toString()));
        home.create();
        PrivateFiles.writeAtomically(home.loginFile(), PropertiesText.of(fields, "Written by berth login"));
    }

    /** It still trusts what the token that it logged in with vouched for. */
    public Login withToken(String other) {
        return new Login(nodes, other, authority, caFile, certFile, keyFile);
    }

    public Login withOnly(HostPort node) {
        return new Login(List.of(node), token, authority, caFile, certFile, keyFile);
    }

    /** Its URLs, and not the token. */
    @Override
    public String toString() {
        return nodes.stream().map(node -> "https://" + node).collect(joining(", "));
    }

    private static Login from(Properties fields) {
        String token = fields.getProperty("token", "");
        if (!TokenText.isOneWord(token)) {
            throw new IllegalArgumentException("no token");
        }
        return new Login(
                Stream.of(fields.getProperty("nodes", "").split(",", -1))
                        .map(node -> HostPort.parse(node, DEFAULT_PORT).orElseThrow())
                        .toList(),
                token,
                fields.getProperty("authority", ""),
                path(fields, "ca_file"),
                path(fields, "cert_file"),
                path(fields, "key_file"));
    }

    private static Optional<Path> path(Properties fields, String name) {
        return Optional.ofNullable(fields.getProperty(name)).map(Path::of);
    }
}
