package io.berth.service;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.protobuf.ByteString;
import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Limits;
import io.berth.api.Text;
import io.berth.api.Units;
import io.berth.api.bus.SubmitJob;
import io.berth.api.records.Environment;
import io.berth.api.records.JobDraft;
import io.berth.api.records.JobRecord;
import io.berth.api.records.JobSpec;
import io.berth.api.records.Resources;
import io.berth.api.v1.CallerContext;
import io.berth.api.v1.SubmitRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Checks a submission and turns it into the record that will be stored. The scheduler checks the requirement. */
final class Submissions {
    private static final int DEFAULT_PRIORITY = 10;
    private static final ByteString TOKEN_VARIABLE = ByteString.copyFromUtf8("BERTH_TOKEN=");
    private static final Pattern ABSOLUTE_PATH = Pattern.compile("/|[A-Za-z]:[\\\\/]|\\\\\\\\");

    private Submissions() {}

    static SubmitJob check(Caller caller, SubmitRequest request) {
        Environment environment = environment(request.getCaller());
        JobSpec.Builder spec = command(request)
                .addAllVariables(variables(request))
                .setCwd(directory(request.getRawCwd().isEmpty() ? request.getCwdBytes() : request.getRawCwd(), "cwd"))
                .setCallerDirectory(directory(request.getCaller().getDirectory(), "the caller's directory"));
        requireSize(
                "the command, its directory and its variables", spec.build().getSerializedSize(), Limits.COMMAND_BYTES);
        spec.setName(label(request.getName(), "name"))
                .setResources(resources(request))
                .setRequirement(requirement(request.getRequire()))
                .setCallerOs(label(request.getCaller().getOs(), "caller's OS"))
                .setEnvironmentDigest(environment.getDigest())
                .setTaskCount(1);
        JobRecord.Builder job = JobRecord.newBuilder()
                .setSpec(spec)
                .setOwner(caller.account())
                .setUser(bookedUser(caller, request.getUser()))
                .setSubmissionKey(label(request.getKey(), "key"))
                .setPriority(priority(request))
                .setWalltimeMs(Integer.toUnsignedLong(request.getWalltimeSeconds()) * 1000);
        return SubmitJob.newBuilder()
                .setDraft(JobDraft.newBuilder().setJob(job).setEnvironment(environment))
                .build();
    }

    private static JobSpec.Builder command(SubmitRequest request) {
        int forms = (request.getArgvCount() > 0 ? 1 : 0)
                + (request.getCommand().isEmpty() ? 0 : 1)
                + (request.getRawArgvCount() > 0 ? 1 : 0);
        require(forms == 1, "say what to run in exactly one of argv, command and raw_argv.");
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

    private static Resources resources(SubmitRequest request) {
        double gpus = request.getGpus();
        require(
                gpus >= 0 && gpus <= Limits.GPUS && gpus == Math.rint(gpus),
                "gpus must be a whole number from 0 to " + Limits.GPUS + ", got " + gpus + ".");
        double cpus = request.hasCpus() ? request.getCpus() : 1;
        require(
                cpus == 0 || (cpus >= 0.001 && cpus <= Limits.CPUS),
                "cpus must be 0, or from 0.001 to " + Limits.CPUS + ", got " + cpus + ".");
        require(request.getMemoryMb() >= 0, "memory_mb must be at most " + Integer.MAX_VALUE + ".");
        return Resources.newBuilder()
                .setCpuMillis((int) Math.round(cpus * Units.WHOLE_CPU))
                .setMemoryMb(request.getMemoryMb())
                .setGpuCount((int) gpus)
                .setGpuShareMillionths(gpus > 0 ? Units.WHOLE_GPU : 0)
                .build();
    }

    private static String bookedUser(Caller caller, String named) {
        if (named.isEmpty() || named.equals(caller.account())) {
            return caller.account();
        }
        caller.requireAdmin("book a job to another user");
        require(named.codePoints().noneMatch(Character::isWhitespace), "a user's name cannot hold spaces.");
        return label(named, "user");
    }

    private static int priority(SubmitRequest request) {
        int priority = request.hasPriority() ? request.getPriority() : DEFAULT_PRIORITY;
        require(
                priority >= -Limits.PRIORITY_MAGNITUDE && priority <= Limits.PRIORITY_MAGNITUDE,
                "priority must be from -" + Limits.PRIORITY_MAGNITUDE + " to " + Limits.PRIORITY_MAGNITUDE + ", got "
                        + priority + ".");
        return priority;
    }

    private static String requirement(String text) {
        requireLength("requirement", text, Limits.REQUIREMENT_CHARACTERS);
        return text.isBlank() ? "" : text;
    }

    private static ByteString directory(ByteString path, String what) {
        requireNoNul(path, what);
        String text = path.toStringUtf8();
        require(
                text.isEmpty() || ABSOLUTE_PATH.matcher(text).lookingAt(),
                what + " must be an absolute path, got '" + Text.abbreviate(text, 80) + "'.");
        return path;
    }

    private static String label(String text, String what) {
        requireLength(what, text, Limits.NAME_CHARACTERS);
        require(text.chars().noneMatch(Character::isISOControl), "the " + what + " cannot hold control characters.");
        return text;
    }

    private static boolean isAssignment(ByteString variable) {
        return variable.toStringUtf8().indexOf('=') > 0;
    }

    private static void requireNoNul(ByteString bytes, String what) {
        for (int i = 0; i < bytes.size(); i++) {
            if (bytes.byteAt(i) == 0) {
                throw new BerthException(
                        ErrorCode.BAD_REQUEST, what + " holds a NUL byte, which no process can be given.");
            }
        }
    }

    private static void requireLength(String what, String text, int limit) {
        int length = text.codePointCount(0, text.length());
        if (length > limit) {
            throw new BerthException(
                    ErrorCode.TOO_LARGE,
                    "the " + what + " has " + length + " characters, and the limit is " + limit + ". Shorten it.");
        }
    }

    private static void requireSize(String what, int bytes, int limit) {
        if (bytes > limit) {
            throw new BerthException(
                    ErrorCode.TOO_LARGE,
                    bytes + " bytes is too much for " + what + ": the limit is " + limit + ". Put the data in a file.");
        }
    }

    private static void require(boolean condition, String sentence) {
        if (!condition) {
            throw new BerthException(ErrorCode.BAD_REQUEST, sentence);
        }
    }
}
