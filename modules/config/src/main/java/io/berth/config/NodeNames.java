package io.berth.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** What a node may be called, and what it is called by default. */
final class NodeNames {
    /** The longest common name that a certificate may have, and Linux's limit on a host name. */
    private static final int MAX_LENGTH = 64;

    private static final String CHARACTERS = "A-Za-z0-9._-";
    private static final Pattern FORM = Pattern.compile("[" + CHARACTERS + "]{1," + MAX_LENGTH + "}");
    private static final Path LINUX_HOST_NAME = Path.of("/proc/sys/kernel/hostname");
    private static final int COMMAND_SECONDS = 2;

    private NodeNames() {}

    static String read(Value value) {
        return value.matching(FORM, "up to " + MAX_LENGTH + " letters, digits, dots, dashes and underscores");
    }

    static String ofThisHost(Map<String, String> env) {
        String name = hostName(env).strip().replaceAll("[^" + CHARACTERS + "]", "-");
        return name.isEmpty() ? "localhost" : name.substring(0, Math.min(name.length(), MAX_LENGTH));
    }

    // InetAddress.getLocalHost() asks DNS, which can take many seconds or fail.
    private static String hostName(Map<String, String> env) {
        try {
            if (Files.isReadable(LINUX_HOST_NAME)) {
                return Files.readAllLines(LINUX_HOST_NAME).stream().findFirst().orElse("");
            }
            String windowsName = env.get("COMPUTERNAME");
            return windowsName != null ? windowsName : askHostnameCommand();
        } catch (IOException e) {
            return "";
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return "";
        }
    }

    private static String askHostnameCommand() throws IOException, InterruptedException {
        Process process = new ProcessBuilder("hostname").start();
        try (InputStream output = process.getInputStream()) {
            boolean succeeded = process.waitFor(COMMAND_SECONDS, TimeUnit.SECONDS) && process.exitValue() == 0;
            return succeeded ? new String(output.readAllBytes(), UTF_8) : "";
        } finally {
            process.destroyForcibly();
        }
    }
}
