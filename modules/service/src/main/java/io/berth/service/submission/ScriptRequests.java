package io.berth.service.submission;

import static io.berth.service.calls.Checks.label;
import static io.berth.service.calls.Checks.require;
import static io.berth.service.calls.Checks.requireLength;
import static io.berth.service.calls.Checks.requireNoNul;

import com.google.protobuf.ByteString;
import io.berth.api.Limits;
import io.berth.api.Scripts;
import io.berth.api.records.JobSpec;
import io.berth.api.records.ScriptSpec;
import io.berth.api.v1.Script;
import io.berth.api.v1.ScriptSettings;
import io.berth.api.v1.SubmitRequest;
import io.berth.batch.script.ScriptJobs;
import java.security.SecureRandom;
import java.util.List;

/** Checks a submission whose command is a job script. */
public final class ScriptRequests {
    /** Away from 29500, which the scripts themselves give to PyTorch. */
    private static final int USUAL_PORT = 31_400;

    private static final int SECRET_BYTES = 32;
    private static final SecureRandom RANDOM = new SecureRandom();

    private ScriptRequests() {}

    /** The one request that is meant, with the script's directives read unless the caller has done that. */
    public static ScriptJobs read(SubmitRequest request) {
        if (!request.hasScript() || request.getScript().hasSettings()) {
            return new ScriptJobs(List.of(request), List.of());
        }
        label(request.getScript().getFile(), "script's file name");
        ScriptJobs jobs = ScriptJobs.of(request);
        require(
                jobs.requests().size() == 1,
                "the script is in Gorque's format and has " + jobs.requests().size()
                        + " blocks, each of which is a job. Submit them one by one, or use `berth submit --script`.");
        return jobs;
    }

    static JobSpec.Builder command(SubmitRequest request) {
        Script script = request.getScript();
        require(
                request.getCommand().isEmpty()
                        && request.getCommandLines().isEmpty()
                        && !request.getRawShell()
                        && (request.getArgvCount() == 0 || request.getRawArgvCount() == 0),
                "a script takes its arguments from argv or raw_argv, and has no command or command_lines.");
        require(request.getHerePid() == 0, "a script cannot run on the caller's terminal.");
        String file = label(ScriptJobs.nameOf(script), "script's file name");
        ScriptJobs.checkedText(script);
        JobSpec.Builder spec = JobSpec.newBuilder()
                .setScript(ScriptSpec.newBuilder().setSettings(checked(script.getSettings())))
                .addArgv(ByteString.copyFromUtf8(file))
                .addAllArgv(request.getRawArgvList())
                .addAllArgv(request.getArgvList().stream()
                        .map(ByteString::copyFromUtf8)
                        .toList());
        spec.getArgvList().forEach(word -> requireNoNul(word, "the script's arguments"));
        return spec;
    }

    /** Gives the ranks of a script that runs on its first node what they need to meet. */
    static void addMeeting(JobSpec.Builder spec) {
        if (spec.getGang() && Scripts.runsOnce(spec)) {
            byte[] secret = new byte[SECRET_BYTES];
            RANDOM.nextBytes(secret);
            spec.setMasterPort(spec.getMasterPort() == 0 ? USUAL_PORT : spec.getMasterPort())
                    .getScriptBuilder()
                    .setSecret(ByteString.copyFrom(secret));
        }
    }

    private static ScriptSettings checked(ScriptSettings settings) {
        require(
                settings.getDialect() != ScriptSettings.Dialect.UNRECOGNIZED,
                "the script's dialect is not one that this node knows.");
        require(
                settings.getTasks() >= 0 && settings.getTasks() <= Limits.SCRIPT_TASKS,
                "a script can have at most " + Limits.SCRIPT_TASKS + " tasks.");
        require(
                settings.getGpusPerTask() >= 0 && settings.getGpusPerTask() <= Limits.GPUS,
                "gpus_per_task must be at most " + Limits.GPUS + ".");
        requireLength("script's stdout_path", settings.getStdoutPath(), Limits.PATH_CHARACTERS);
        requireLength("script's stderr_path", settings.getStderrPath(), Limits.PATH_CHARACTERS);
        requireNoNul(
                settings.getStdoutPathBytes()
                        .concat(settings.getStderrPathBytes())
                        .concat(settings.getShellBytes()),
                "a path in the script's settings");
        return settings;
    }
}
