package io.berth.runner.accounts;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.berth.api.Text;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds accounts through a child process, because a directory server can hang and a thread cannot be killed. */
record AccountLookup(List<String> command, Duration patience) {
    static final AccountLookup SYSTEM = new AccountLookup(List.of("getent", "passwd", "--"), Duration.ofSeconds(10));

    /** A name is also that of a directory. */
    private static final Pattern NAME = Pattern.compile("\\w[\\w.@+$\\\\ -]{0,199}");

    private static final Pattern ENTRY =
            Pattern.compile("([^:]*):[^:]*:([0-9]{1,10}):([0-9]{1,10}):.*:([^:\\n]*):([^:\\n]*)\n");
    private static final int NOT_FOUND = 2;

    /** The next means "leave it as it is" to the kernel, and so would leave the job with root's. */
    private static final long HIGHEST_ID = 0xffff_fffeL;

    /** Blocks. The exception's message is a clause that names the cause and the fix. */
    Account find(String name) throws IOException, InterruptedException {
        return parse(name, NAME.matcher(name).matches() ? ask(name) : "");
    }

    static Account parse(String name, String answer) throws IOException {
        Matcher entry = ENTRY.matcher(answer);
        // getent takes a number for a uid, and some servers ignore case.
        if (!entry.matches() || !entry.group(1).equals(name)) {
            throw new IOException("the node has no account named '" + Text.abbreviate(name, 64)
                    + "'; create it there, or submit as a user who has one");
        }
        if (Math.max(Long.parseLong(entry.group(2)), Long.parseLong(entry.group(3))) > HIGHEST_ID) {
            throw failure(name, "gave a uid or gid that no account can have");
        }
        return new Account(
                name,
                Integer.parseUnsignedInt(entry.group(2)),
                Integer.parseUnsignedInt(entry.group(3)),
                entry.group(4),
                entry.group(5));
    }

    private String ask(String name) throws IOException, InterruptedException {
        List<String> words = new ArrayList<>(command);
        words.add(name);
        Process process =
                new ProcessBuilder(words).redirectError(Redirect.DISCARD).start();
        try (InputStream output = process.getInputStream()) {
            if (!process.waitFor(patience.toMillis(), TimeUnit.MILLISECONDS)) {
                throw failure(name, "took more than " + Text.number(patience.toMillis() / 1000.0) + " s");
            }
            if (process.exitValue() != 0 && process.exitValue() != NOT_FOUND) {
                throw failure(name, "failed with code " + process.exitValue());
            }
            return new String(output.readAllBytes(), UTF_8);
        } finally {
            process.destroyForcibly();
        }
    }

    private static IOException failure(String name, String what) {
        return new IOException(
                "looking up the account " + name + " " + what + "; check `getent passwd " + name + "` on the node");
    }
}
