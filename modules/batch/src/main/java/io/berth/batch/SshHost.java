package io.berth.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.berth.config.PoolSettings;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What an SSH pool does on one host. The steps are the functions of {@code ssh-host.sh}, which travels on stdin: so
 * no process list shows a ticket, and the account's login shell may be of any kind.
 */
final class SshHost {
    /** The host answered, and the pilot does not run there. */
    static final class Refusal extends Exception {
        private static final long serialVersionUID = 1L;

        Refusal(String message) {
            super(message);
        }
    }

    /** A login profile may print anything, so the answer is marked. What follows its line is free text. */
    private static final Pattern ANSWER =
            Pattern.compile("(?ms)^berth-answer: (present|missing|running|ended|cancelled) ?(\\d{0,10})$(.*)");

    /** After the pool's own, since ssh keeps the first value of each. */
    private static final List<String> OPTIONS =
            List.of("-T", "-o", "BatchMode=yes", "-o", "ConnectTimeout=10", "-o", "ServerAliveInterval=10");

    private static final Duration STEP_TIME = Duration.ofSeconds(45);
    private static final Duration COPY_TIME = Duration.ofMinutes(10);
    private static final String FUNCTIONS = functions();

    private record Answer(String word, String pid, String text) {}

    private final String destination;
    private final PoolSettings pool;
    private final CommandRunner runner;

    SshHost(String destination, PoolSettings pool, CommandRunner runner) {
        this.destination = destination;
        this.pool = pool;
        this.runner = runner;
    }

    /** Makes the pool's directory, and copies the jar there unless the host has it. */
    void install(PilotJar jar, String jarName, long jarBytes, boolean removeOthers) throws BatchException {
        if (ask("prepare " + jarName + " " + removeOthers).word().equals("present")) {
            return;
        }
        // A lost connection looks like the end of the file, so the size is checked.
        String receive = "cd " + poolDirectory() + " && part=" + jarName + ".$$ && cat >$part && [ $(wc -c <$part) -eq "
                + jarBytes + " ] && mv $part " + jarName + " || { rm -f $part; exit 1; }";
        run(ssh("sh -c " + Shell.quote(receive))
                .reading(() -> Files.newInputStream(jar.file()))
                .within(COPY_TIME));
    }

    /** Returns the pid. After a {@link BatchException}, the pilot may run. */
    String start(String name, byte[] ticket, String jarName) throws BatchException, Refusal {
        String script = PilotScript.text(pool.start(), "", poolDirectory() + "/" + name, jarName);
        Answer answer = ask("ticket() { " + Shell.print(ticket) + "; }\n"
                + "script() { " + Shell.print(script.getBytes(UTF_8)) + "; }\n"
                + "start " + name);
        if (!answer.word().equals("running")) {
            throw new Refusal(
                    destination + ": the pilot ended at once: " + Excerpts.line(Excerpts.lastLines(answer.text())));
        }
        return answer.pid();
    }

    /** Empty if it does not run. */
    Optional<String> pidOf(String name) throws BatchException {
        Answer answer = ask("look " + name);
        return answer.word().equals("running") ? Optional.of(answer.pid()) : Optional.empty();
    }

    void cancel(String name) throws BatchException {
        ask("cancel " + name);
    }

    String bury(String name) throws BatchException {
        return Excerpts.lastLines(ask("bury " + name).text());
    }

    /** As a word for the host's shell. */
    private String poolDirectory() {
        String configured = pool.start().directory();
        return (configured.isEmpty() ? "\"$HOME\"/.berth-pilots" : Shell.quote(configured)) + "/" + pool.name();
    }

    private Answer ask(String step) throws BatchException {
        // The braces keep the shell from running a script that arrived only in part.
        byte[] script =
                ("{\n" + FUNCTIONS + "pool=" + poolDirectory() + "\n" + step + "\n} </dev/null\n").getBytes(UTF_8);
        Reply reply =
                run(ssh("sh -s").reading(() -> new ByteArrayInputStream(script)).within(STEP_TIME));
        Matcher answer = ANSWER.matcher(reply.stdout());
        if (!answer.find()) {
            throw onThisHost(reply.unreadable());
        }
        return new Answer(answer.group(1), answer.group(2), answer.group(3));
    }

    private Command ssh(String remoteCommand) {
        return Command.of("ssh").with(pool.start().sshOptions()).with(OPTIONS).with("--", destination, remoteCommand);
    }

    private Reply run(Command command) throws BatchException {
        try {
            Reply reply = runner.run(command);
            reply.output();
            return reply;
        } catch (BatchException e) {
            throw onThisHost(e);
        }
    }

    private BatchException onThisHost(BatchException failure) {
        return new BatchException(destination + ": " + failure.getMessage(), failure);
    }

    private static String functions() {
        try (InputStream script = Objects.requireNonNull(SshHost.class.getResourceAsStream("ssh-host.sh"))) {
            return new String(script.readAllBytes(), UTF_8).replace("\r\n", "\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
