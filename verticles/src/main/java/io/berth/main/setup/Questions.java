package io.berth.main.setup;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.berth.cli.output.Terminal;
import io.berth.config.ConfigException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The wizard's side of the conversation. A script gets every default, and is never asked. */
final class Questions {
    private static final int TRIES = 5;

    private final Terminal terminal;
    private final Optional<BufferedReader> answers;

    Questions(Terminal terminal, boolean interactive) {
        this.terminal = terminal;
        this.answers = interactive
                ? Optional.of(new BufferedReader(new InputStreamReader(System.in, UTF_8)))
                : Optional.empty();
    }

    /** An option that was given is not asked about. The parser throws a {@link ConfigException} for a bad answer. */
    <T> T ask(String question, @Nullable String given, String fallback, Function<String, T> parser) {
        if (given != null || answers.isEmpty()) {
            return parser.apply(given != null ? given : fallback);
        }
        for (int tries = 1; ; tries++) {
            terminal.writeStderr((question + " [" + fallback + "]: ").getBytes(UTF_8));
            String answer = readLine(answers.get()).strip();
            try {
                return parser.apply(answer.isEmpty() ? fallback : answer);
            } catch (ConfigException mistake) {
                if (tries == TRIES) {
                    throw mistake;
                }
                terminal.say(String.valueOf(mistake.getMessage()));
            }
        }
    }

    private static String readLine(BufferedReader input) {
        try {
            String line = input.readLine();
            if (line == null) {
                throw new ConfigException(
                        "The input ended before the last question, and nothing was changed. In a script, add --non-interactive.");
            }
            return line;
        } catch (IOException e) {
            throw ConfigException.cannot("read the answer", e, "In a script, add --non-interactive.");
        }
    }
}
