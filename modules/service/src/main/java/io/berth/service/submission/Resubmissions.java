package io.berth.service.submission;

import com.google.protobuf.ByteString;
import io.berth.api.TaskIndices;
import io.berth.api.Units;
import io.berth.api.records.JobDraft;
import io.berth.api.records.JobRecord;
import io.berth.api.records.JobSpec;
import io.berth.api.records.Resources;
import io.berth.api.v1.Script;
import io.berth.api.v1.SubmitRequest;
import io.berth.service.calls.Caller;
import java.util.List;

/** Turns a stored job back into a request that makes another like it: the inverse of {@link Submissions}. */
public final class Resubmissions {
    private Resubmissions() {}

    public static SubmitRequest of(Caller caller, JobDraft draft) {
        JobRecord job = draft.getJob();
        JobSpec spec = job.getSpec();

        SubmitRequest.Builder request = SubmitRequest.newBuilder()
                .setName(spec.getName())
                .setUser(job.getUser().equals(job.getOwner()) ? "" : job.getUser())
                .setPriority(job.getPriority())
                .setRequire(spec.getRequirement())
                .setPrefer(spec.getPreference())
                .setWalltimeSeconds(seconds(job.getWalltimeMs()))
                .setOutput(spec.getOutput())
                .setWarningSignal(spec.getWarningSignal())
                .setWarningSeconds(seconds(spec.getWarningMs()));
        if (spec.hasRetries()) {
            request.setRetries(spec.getRetries());
        }
        addCommand(request, draft);
        addTasks(request, spec);
        addResources(request, spec.getResources());
        if (request.getMemoryMb() > 0
                && !spec.getResources().getMemoryIsLimit()
                && spec.getRequirement().contains("total_memory_mb")) {
            // Given outright, what the requirement reserved would become a limit.
            request.clearMemoryMb().setReserveFromRequire(true);
        }
        if (spec.getCwd().isValidUtf8()) {
            request.setCwdBytes(spec.getCwd());
        } else {
            request.setRawCwd(spec.getCwd());
        }
        // Not even for an admin, since variables hold their owner's secrets.
        if (caller.account().equals(job.getOwner())) {
            addEnvironment(request, draft);
        }
        return request.build();
    }

    private static void addCommand(SubmitRequest.Builder request, JobDraft draft) {
        JobSpec spec = draft.getJob().getSpec();
        if (spec.hasScript()) {
            addScript(request, draft);
        } else if (spec.getListedCommands()) {
            request.setCommandLines(draft.getCommandLines());
        } else if (!spec.getArgvList().stream().allMatch(ByteString::isValidUtf8)) {
            request.addAllRawArgv(spec.getArgvList()).setRawShell(spec.getShell());
        } else if (spec.getShell()) {
            request.setCommandBytes(spec.getArgv(0));
        } else {
            spec.getArgvList().forEach(request::addArgvBytes);
        }
    }

    private static void addScript(SubmitRequest.Builder request, JobDraft draft) {
        JobSpec spec = draft.getJob().getSpec();
        Script.Builder script = request.getScriptBuilder()
                .setFileBytes(spec.getArgv(0))
                .setSettings(spec.getScript().getSettings());
        if (draft.getCommandLines().isValidUtf8()) {
            script.setTextBytes(draft.getCommandLines());
        } else {
            script.setRawText(draft.getCommandLines());
        }
        List<ByteString> arguments = spec.getArgvList().subList(1, spec.getArgvCount());
        if (arguments.stream().allMatch(ByteString::isValidUtf8)) {
            arguments.forEach(request::addArgvBytes);
        } else {
            request.addAllRawArgv(arguments);
        }
    }

    private static void addTasks(SubmitRequest.Builder request, JobSpec spec) {
        request.setMaxRunning(spec.getArray().getMaxRunning());
        if (spec.getGang()) {
            request.setNodes(spec.getTaskCount()).setMasterPort(spec.getMasterPort());
        } else if (spec.getArray().getIndicesCount() > 0) {
            request.getArrayBuilder().addAllIndices(spec.getArray().getIndicesList());
        } else if (spec.hasArray() && !spec.getListedCommands()) {
            request.getArrayBuilder()
                    .setFirst(spec.getArray().getFirst())
                    .setLast(TaskIndices.indexAt(spec, spec.getTaskCount() - 1))
                    .setStep(spec.getArray().getStep());
        }
    }

    private static void addResources(SubmitRequest.Builder request, Resources needs) {
        request.setGpus(Units.gpus((long) needs.getGpuCount() * needs.getGpuShareMillionths()))
                .setCpus(Units.cpus(needs.getCpuMillis()))
                .setMemoryMb(needs.getMemoryMb())
                .setGpuMemoryMb(needs.getGpuMemoryMb())
                .setGpuSlot(needs.getGpuSlot())
                .setGpuModel(needs.getGpuModel())
                .addAllPreferGpus(needs.getPreferredGpusList())
                .addAllForceGpus(needs.getForcedGpusList())
                .setExclusive(needs.getExclusive());
    }

    private static void addEnvironment(SubmitRequest.Builder request, JobDraft draft) {
        JobSpec spec = draft.getJob().getSpec();
        if (!spec.getCallerDirectory().isEmpty() || !spec.getEnvironmentDigest().isEmpty()) {
            request.getCallerBuilder()
                    .setDirectory(spec.getCallerDirectory())
                    .setOs(spec.getCallerOs())
                    .addAllEnvironment(draft.getEnvironment().getVariablesList());
        }
        if (spec.getVariablesList().stream().allMatch(ByteString::isValidUtf8)) {
            spec.getVariablesList().stream()
                    .map(variable -> variable.toStringUtf8().split("=", 2))
                    .forEach(pair -> request.putEnv(pair[0], pair[1]));
        } else {
            request.addAllRawEnv(spec.getVariablesList());
        }
    }

    private static int seconds(long millis) {
        return (int) (millis / 1000);
    }
}
