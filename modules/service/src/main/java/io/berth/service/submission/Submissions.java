package io.berth.service.submission;

import static io.berth.service.calls.Checks.absolutePath;
import static io.berth.service.calls.Checks.label;
import static io.berth.service.calls.Checks.require;
import static io.berth.service.calls.Checks.requireLength;
import static io.berth.service.calls.Checks.requireNoNul;
import static io.berth.service.calls.Checks.requireSize;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.protobuf.ByteString;
import io.berth.api.Limits;
import io.berth.api.Scripts;
import io.berth.api.Text;
import io.berth.api.bus.SubmitJob;
import io.berth.api.records.Environment;
import io.berth.api.records.JobDraft;
import io.berth.api.records.JobRecord;
import io.berth.api.records.JobSpec;
import io.berth.api.v1.CallerContext;
import io.berth.api.v1.SubmitRequest;
import io.berth.batch.script.ScriptJobs;
import io.berth.service.calls.Caller;
import io.berth.service.calls.Checks;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;

/** Checks a submission and turns it into the record that will be stored. The scheduler checks the requirement. */
public final class Submissions {
    private static final int DEFAULT_PRIORITY = 10;
    private static final ByteString TOKEN_VARIABLE = ByteString.copyFromUtf8("BERTH_TOKEN=");

    private Submissions() {}

    /** The node is the one that was called. */
    public static SubmitJob check(Caller caller, SubmitRequest request, String nodeId) {
        Environment environment = environment(request.getCaller());
        JobSpec.Builder spec = request.hasScript() ? ScriptRequests.command(request) : command(request);
        variables(request).forEach(spec::addVariables);
        spec.setCwd(absolutePath(request.getRawCwd().isEmpty() ? request.getCwdBytes() : request.getRawCwd(), "cwd"))
                .setOutput(absolutePath(request.getOutput(), "output, which JSON carries as base64,"))
                .setCallerDirectory(absolutePath(request.getCaller().getDirectory(), "the caller's directory"));
        requireSize(
                "the command, its directory and its variables", spec.build().getSerializedSize(), Limits.COMMAND_BYTES);
        spec.setName(label(request.getName(), "name"))
                .setResources(ResourceRequests.check(request))
                .setRequirement(expression(request.getRequire(), "requirement"))
                .setPreference(expression(request.getPrefer(), "preference"))
                .setCallerOs(label(request.getCaller().getOs(), "caller's OS"))
                .setEnvironmentDigest(environment.getDigest());
        ArrayRequests.addTasks(spec, request);
        GangRequests.addRanks(spec, request);
        ScriptRequests.addMeeting(spec);
        TimingRequests.addTiming(spec, request);
        require(
                spec.getTaskCount() == 1
                        || (spec.getGang() && Scripts.runsOnce(spec))
                        || spec.getOutput().isEmpty()
                        || spec.getOutput().toStringUtf8().contains("{index}"),
                spec.getGang()
                        ? "a gang's output must hold {index}, or its ranks would overwrite each other's."
                        : "an array's output must hold {index}, or its tasks would overwrite each other's.");
        if (request.getHerePid() != 0) {
            runHere(spec, caller, request.getHerePid(), nodeId);
        }
        JobRecord.Builder job = JobRecord.newBuilder()
                .setSpec(spec)
                .setOwner(caller.account())
                .setByAdmin(caller.admin())
                .setUser(bookedUser(caller, request.getUser()))
                .setSubmissionKey(label(request.getKey(), "key"))
                .setPriority(request.hasPriority() ? Checks.priority(request.getPriority()) : DEFAULT_PRIORITY)
                .setWalltimeMs(Checks.millis(request.getWalltimeSeconds()))
                .setHeld(request.getHold());
        SubmitJob.Builder command = SubmitJob.newBuilder()
                .setDraft(JobDraft.newBuilder()
                        .setJob(job)
                        .setEnvironment(environment)
                        .setCommandLines(
                                request.hasScript()
                                        ? ScriptJobs.textOf(request.getScript())
                                        : request.getCommandLines()))
                .setDryRun(request.getDryRun())
                .setCpusFromRequirement(request.getReserveFromRequire() && !request.hasCpus())
                .setMemoryFromRequirement(request.getReserveFromRequire() && request.getMemoryMb() == 0)
                .setByAdmin(caller.admin());
        TimingRequests.addSchedule(command, request);
        return command.build();
    }

    /** For admins, since the node will signal the descendants of whatever process is named. */
    private static void runHere(JobSpec.Builder spec, Caller caller, int pid, String nodeId) {
        caller.requireAdmin("run a job on their own terminal");
        require(pid > 1, "here_pid must be the caller's own process id.");
        require(
                !spec.hasArray() && spec.getOutput().isEmpty() && spec.getRetries() == 0,
                "a job with here_pid has no array, output or retries.");
        spec.setHerePid(pid).setRetries(0).getResourcesBuilder().setNodeId(nodeId);
    }

    private static JobSpec.Builder command(SubmitRequest request) {
        boolean listed = !request.getCommandLines().isEmpty();
        int forms = (request.getArgvCount() > 0 ? 1 : 0)
                + (request.getCommand().isEmpty() ? 0 : 1)
                + (request.getRawArgvCount() > 0 ? 1 : 0)
                + (listed ? 1 : 0);
        require(forms == 1, "say what to run in exactly one of argv, command, raw_argv and command_lines.");
        if (listed) {
            return JobSpec.newBuilder().setShell(true).addArgv(ArrayRequests.firstLine(request.getCommandLines()));
        }
        JobSpec.Builder spec = JobSpec.newBuilder().addAllArgv(request.getRawArgvList());
        request.getArgvList().forEach(word -> spec.addArgv(ByteString.copyFromUtf8(word)));
        if (!request.getCommand().isEmpty()) {
            spec.addArgv(request.getCommandBytes());
        }
        spec.setShell(request.getRawShell() || !request.getCommand().isEmpty());
        require(!spec.getShell() || spec.getArgvCount() == 1, "a line for the shell is a single word.");
        require(!spec.getArgv(0).toStringUtf8().isBlank(), "the command is empty. Name a program to run.");
        spec.getArgvList().forEach(word -> requireNoNul(word, "the command"));
        return spec;
    }

    private static List<ByteString> variables(SubmitRequest request) {
        List<ByteString> variables = new ArrayList<>();
        new TreeMap<>(request.getEnvMap()).forEach((name, value) -> {
            require(name.indexOf('=') < 0, "the variable name '" + Text.abbreviate(name, 40) + "' holds '='.");
            variables.add(ByteString.copyFromUtf8(name + "=" + value));
        });
        variables.addAll(request.getRawEnvList());
        for (ByteString variable : variables) {
            require(
                    isAssignment(variable),
                    "a variable must be NAME=VALUE, got '" + Text.abbreviate(variable.toStringUtf8(), 40) + "'.");
            requireNoNul(variable, "a variable");
        }
        return variables;
    }

    private static Environment environment(CallerContext context) {
        requireSize("the caller's environment", context.getSerializedSize(), Limits.ENVIRONMENT_BYTES);
        Environment.Builder environment = Environment.newBuilder();
        Hasher hasher = Hashing.sha256().newHasher();
        for (ByteString variable : context.getEnvironmentList()) {
            requireNoNul(variable, "the caller's environment");
            if (isAssignment(variable) && !variable.startsWith(TOKEN_VARIABLE)) {
                environment.addVariables(variable);
                hasher.putBytes(variable.asReadOnlyByteBuffer()).putByte((byte) 0);
            }
        }
        if (environment.getVariablesCount() > 0) {
            environment.setDigest(ByteString.copyFrom(hasher.hash().asBytes()));
        }
        return environment.build();
    }

    private static String bookedUser(Caller caller, String named) {
        if (named.isEmpty() || named.equals(caller.account())) {
            return caller.account();
        }
        caller.requireAdmin("book a job to another user");
        require(named.codePoints().noneMatch(Character::isWhitespace), "a user's name cannot hold spaces.");
        return label(named, "user");
    }

    private static String expression(String text, String what) {
        requireLength(what, text, Limits.REQUIREMENT_CHARACTERS);
        return text.isBlank() ? "" : text;
    }

    private static boolean isAssignment(ByteString variable) {
        return variable.toStringUtf8().indexOf('=') > 0;
    }
}
