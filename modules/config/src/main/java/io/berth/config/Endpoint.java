package io.berth.config;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;

/**
 * Where a running daemon listens, and what it wants its user to know. It writes this for clients once it is ready.
 *
 * @param loopbackPort if {@code grpcPort} speaks TLS, the port of 127.0.0.1 that serves the API without; else 0
 */
public record Endpoint(
        long pid, String nodeName, String host, int grpcPort, int loopbackPort, int httpPort, List<String> warnings) {
    public Endpoint {
        warnings = List.copyOf(warnings);
    }

    /** Where callers on this machine reach the API, without TLS. */
    public HostPort localApi() {
        return loopbackPort == 0 ? new HostPort(host, grpcPort) : new HostPort(Membership.LOOPBACK, loopbackPort);
    }

    /** Empty if no daemon has written one, if it makes no sense, or if its process is gone. */
    public static Optional<Endpoint> read(Home home) {
        if (!Files.isDirectory(home.directory())) {
            return Optional.empty();
        }
        try (InputStream file = Files.newInputStream(home.endpointFile())) {
            Properties fields = new Properties();
            fields.load(file);
            return Optional.of(from(fields)).filter(Endpoint::isAlive);
        } catch (NoSuchFileException | IllegalArgumentException absentOrDamaged) {
            return Optional.empty();
        } catch (IOException e) {
            throw ConfigException.cannot(
                    "read " + home.endpointFile(), e, "Use its owner's account, or set BERTH_HOME.");
        }
    }

    public void write(Home home) {
        PrivateFiles.writeAtomically(home.endpointFile(), bytesOf(fields()));
    }

    Properties fields() {
        Properties fields = new Properties();
        fields.setProperty("pid", Long.toString(pid));
        fields.setProperty("node_name", nodeName);
        fields.setProperty("host", host);
        fields.setProperty("grpc_port", Integer.toString(grpcPort));
        fields.setProperty("loopback_port", Integer.toString(loopbackPort));
        fields.setProperty("http_port", Integer.toString(httpPort));
        for (int i = 0; i < warnings.size(); i++) {
            fields.setProperty("warning." + i, warnings.get(i));
        }
        return fields;
    }

    static byte[] bytesOf(Properties fields) {
        return PropertiesText.of(fields, "Written by the running node for its clients");
    }

    /** Throws {@link IllegalArgumentException} if they make no sense. */
    static Endpoint from(Properties fields) {
        List<String> warnings = new ArrayList<>();
        while (fields.containsKey("warning." + warnings.size())) {
            warnings.add(fields.getProperty("warning." + warnings.size()));
        }
        String host = fields.getProperty("host", "");
        if (!HostPort.isHost(host)) {
            throw new IllegalArgumentException("no host");
        }
        return new Endpoint(
                Long.parseLong(fields.getProperty("pid", "")),
                fields.getProperty("node_name", ""),
                host,
                port(fields.getProperty("grpc_port", "")),
                port(fields.getProperty("loopback_port", "0")),
                port(fields.getProperty("http_port", "")),
                warnings);
    }

    private static int port(String text) {
        int port = Integer.parseInt(text);
        if (port < 0 || port > HostPort.HIGHEST_PORT) {
            throw new IllegalArgumentException("no port");
        }
        return port;
    }

    private boolean isAlive() {
        return ProcessHandle.of(pid).isPresent();
    }
}
