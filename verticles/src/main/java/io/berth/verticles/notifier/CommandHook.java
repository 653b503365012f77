package io.berth.verticles.notifier;

import com.sun.jna.Platform;
import io.berth.api.Text;
import io.berth.api.v1.Job;
import io.berth.config.Durations;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Runs the admin's line for each notice. The job's text reaches it on stdin and in variables, never in the line. */
final class CommandHook implements Hook {
    private static final int MOST_VARIABLE_CHARACTERS = 4096;
    private static final Pattern CMD_SYNTAX = Pattern.compile("[&|<>^\"%!()\\p{Cc}]");

    private final String line;
    private final Duration timeout;
    private final Map<String, String> nodeEnvironment;

    CommandHook(String line, Duration timeout, Map<String, String> nodeEnvironment) {
        this.line = line;
        this.timeout = timeout;
        this.nodeEnvironment = nodeEnvironment;
    }

    @Override
    public String name() {
        return "on_job_end.command";
    }

    @Override
    public Optional<String> tell(Job job) throws InterruptedException {
        try {
            // A file, because writing to a pipe could block on a command that never reads.
            Path notice = Files.createTempFile("berth-notice-", ".json");
            try {
                Files.write(notice, Notices.json(job));
                return run(job, notice.toFile());
            } finally {
                notice.toFile().delete();
            }
        } catch (IOException failure) {
            return Optional.of("it could not be run: " + failure);
        }
    }

    private Optional<String> run(Job job, File notice) throws IOException, InterruptedException {
        try (ShellProcess shell = ShellProcess.start(line, environment(job), notice.toPath())) {
            notice.delete(); // Windows refuses until the command has ended.
            if (!shell.awaitExit(timeout)) {
                return Optional.of("it was killed after " + Durations.format(timeout) + lastWords(shell));
            }
            return shell.exitCode() == 0
                    ? Optional.empty()
                    : Optional.of("it exited with code " + shell.exitCode() + lastWords(shell));
        }
    }

    private Map<String, String> environment(Job job) {
        Map<String, String> variables = new HashMap<>(nodeEnvironment);
        variables.remove("BERTH_TOKEN");
        variables.put("BERTH_JOB_ID", job.getId());
        variables.put("BERTH_JOB_NAME", variable(job.getName()));
        variables.put("BERTH_JOB_USER", variable(job.getUser()));
        variables.put("BERTH_JOB_STATE", job.getState().name());
        variables.put("BERTH_JOB_REASON", variable(job.getReason()));
        variables.put("BERTH_JOB_EXIT_CODE", job.hasExitCode() ? Integer.toString(job.getExitCode()) : "");
        return variables;
    }

    /** A NUL or a huge value would keep the command from starting, and so let a job end unnoticed. */
    private static String variable(String text) {
        String value = Text.abbreviate(text, MOST_VARIABLE_CHARACTERS).replace('\0', ' ');
        // cmd.exe parses a line after it has expanded the variables, so there a job's name could be a command.
        return Platform.isWindows() ? CMD_SYNTAX.matcher(value).replaceAll("_") : value;
    }

    /** The command may repeat a job's text, which must not forge a line of the log. */
    private static String lastWords(ShellProcess shell) {
        String words = shell.stderrTail().replaceAll("\\p{Cc}+", " ").strip();
        return words.isEmpty() ? "" : ", saying: " + words;
    }
}
