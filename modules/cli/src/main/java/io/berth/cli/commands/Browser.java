package io.berth.cli.commands;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.berth.config.ConfigException;
import io.berth.config.Home;
import io.berth.config.PrivateFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Opens a link on the user's desktop. */
final class Browser {
    private Browser() {}

    /** Does nothing without a desktop. Returns what to tell the user. */
    static Optional<String> open(String link, Map<String, String> environment, Home home) {
        List<String> command = new ArrayList<>(opener(environment));
        if (command.isEmpty()) {
            return Optional.empty();
        }
        try {
            // By way of a private file, since every account can read a command line and could use the link first.
            home.create();
            PrivateFiles.writeAtomically(home.signInPage(), pageLeadingTo(link).getBytes(UTF_8));
            command.add(home.signInPage().toString());
            ProcessBuilder opener = new ProcessBuilder(command)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .redirectError(ProcessBuilder.Redirect.DISCARD);
            opener.environment().clear();
            opener.environment().putAll(environment);
            opener.start().getOutputStream().close();
            return Optional.of("opening it in your browser; if that does not work, paste the link");
        } catch (IOException | ConfigException failure) {
            return Optional.of("no browser could be started (" + failure.getMessage() + "); paste the link into one");
        }
    }

    private static String pageLeadingTo(String link) {
        String quoted = link.replace("\"", "%22");
        return "<!doctype html><meta http-equiv=refresh content=\"0;url=" + quoted + "\"><a href=\"" + quoted
                + "\">Berth</a>\n";
    }

    private static List<String> opener(Map<String, String> environment) {
        String os = System.getProperty("os.name");
        if (os.startsWith("Mac") || os.startsWith("Windows")) {
            return environment.containsKey("SSH_CONNECTION")
                    ? List.of()
                    : List.of(os.startsWith("Mac") ? "open" : "explorer");
        }
        boolean desktop = Stream.of("DISPLAY", "WAYLAND_DISPLAY")
                .anyMatch(name -> !environment.getOrDefault(name, "").isEmpty());
        return desktop ? List.of("xdg-open") : List.of();
    }
}
