package io.berth.batch.script;

import com.google.protobuf.ByteString;
import io.berth.api.v1.SubmitRequest;
import java.util.List;

/** Fills in what a request leaves open from what its script says. */
final class Precedence {
    private Precedence() {}

    static void fill(SubmitRequest.Builder request, Draft file) {
        fillGpus(request, file);
        fillPlacement(request, file.request);
        addNamedNodes(request, file.namedNodes);
        fillTiming(request, file.request);
        fillTasks(request, file.request);
        fillSurroundings(request, file);
    }

    /** All or nothing, since the ways to ask for GPUs exclude each other. */
    private static void fillGpus(SubmitRequest.Builder request, Draft draft) {
        SubmitRequest.Builder file = draft.request;
        if (request.getGpus() > 0
                || request.getGpuMemoryMb() > 0
                || request.getGpuSlot()
                || request.getForceGpusCount() > 0) {
            draft.settings.clearGpusPerTask();
            return;
        }
        request.setGpus(file.getGpus())
                .setGpuMemoryMb(file.getGpuMemoryMb())
                .setGpuSlot(file.getGpuSlot())
                .addAllForceGpus(file.getForceGpusList())
                .setGpuModel(either(request.getGpuModel(), file.getGpuModel()));
        if (request.getPreferGpusCount() == 0) {
            request.addAllPreferGpus(file.getPreferGpusList());
        }
    }

    private static void fillPlacement(SubmitRequest.Builder request, SubmitRequest.Builder file) {
        if (!request.hasCpus() && file.hasCpus()) {
            request.setCpus(file.getCpus());
        }
        request.setMemoryMb(either(request.getMemoryMb(), file.getMemoryMb()))
                .setExclusive(request.getExclusive() || file.getExclusive())
                .setRequire(either(request.getRequire(), file.getRequire()))
                .setPrefer(either(request.getPrefer(), file.getPrefer()));
    }

    private static void addNamedNodes(SubmitRequest.Builder request, String named) {
        if (!named.isEmpty()) {
            request.setRequire(request.getRequire().isEmpty() ? named : named + " && (" + request.getRequire() + ")");
        }
    }

    private static void fillTiming(SubmitRequest.Builder request, SubmitRequest.Builder file) {
        if (!request.hasPriority() && file.hasPriority()) {
            request.setPriority(file.getPriority());
        }
        if (!request.hasRetries() && file.hasRetries()) {
            request.setRetries(file.getRetries());
        }
        if (request.getWarningSignal().isEmpty() && request.getWarningSeconds() == 0) {
            request.setWarningSignal(file.getWarningSignal()).setWarningSeconds(file.getWarningSeconds());
        }
        if (request.getAfterCount() + request.getAfterAnyCount() == 0) {
            request.addAllAfter(file.getAfterList()).addAllAfterAny(file.getAfterAnyList());
        }
        request.setWalltimeSeconds(either(request.getWalltimeSeconds(), file.getWalltimeSeconds()))
                .setDelaySeconds(either(request.getDelaySeconds(), file.getDelaySeconds()))
                .setHold(request.getHold() || file.getHold());
    }

    private static void fillTasks(SubmitRequest.Builder request, SubmitRequest.Builder file) {
        if (!request.hasArray() && file.hasArray()) {
            request.setArray(file.getArray());
        }
        request.setMaxRunning(either(request.getMaxRunning(), file.getMaxRunning()))
                .setNodes(either(request.getNodes(), file.getNodes()))
                .setMasterPort(either(request.getMasterPort(), file.getMasterPort()));
    }

    private static void fillSurroundings(SubmitRequest.Builder request, Draft draft) {
        SubmitRequest.Builder file = draft.request;
        request.setName(either(request.getName(), file.getName())).setUser(either(request.getUser(), file.getUser()));
        if (request.getCwd().isEmpty() && request.getRawCwd().isEmpty()) {
            request.setRawCwd(file.getRawCwd());
        }
        if (request.getOutput().isEmpty()) {
            request.setOutput(file.getOutput());
        }
        if (!request.getOutput().isEmpty()) {
            draft.settings.clearStdoutPath().clearStderrPath().clearJoin().clearAppend();
        }
        // Of two assignments to a variable, the later counts.
        List<ByteString> given = List.copyOf(request.getRawEnvList());
        request.clearRawEnv();
        file.getRawEnvList().stream()
                .filter(variable -> !request.containsEnv(variable.toStringUtf8().split("=", 2)[0]))
                .forEach(request::addRawEnv);
        request.addAllRawEnv(given);
        if (request.hasCaller()) {
            request.setCaller(draft.caller.toBuilder()
                    .setDirectory(draft.submitDirectory)
                    .clearEnvironment()
                    .addAllEnvironment(draft.caller.getEnvironmentList().stream()
                            .filter(draft::keeps)
                            .toList()));
        }
    }

    private static int either(int given, int fromFile) {
        return given != 0 ? given : fromFile;
    }

    private static String either(String given, String fromFile) {
        return given.isEmpty() ? fromFile : given;
    }
}
