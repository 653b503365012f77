package io.berth.batch.script;

import com.google.protobuf.ByteString;
import io.berth.api.Limits;
import io.berth.api.v1.SubmitRequest;
import io.berth.config.Durations;
import io.berth.config.HostPort;
import io.berth.config.Sizes;
import java.util.List;
import java.util.stream.Stream;

/** {@code #BERTH} lines: the options of {@code berth submit} that describe a job. The node checks them as it does any request's. */
final class BerthDirectives {
    private static final Options OPTIONS = new Options("""
    gpus= gpu-memory= gpu-slot prefer-gpus= force-gpus= cpus= memory= exclusive require= prefer= priority|p= walltime|w= signal= retries=
    hold delay= after= after-any= array= max-running= nodes= gpus-per-node= master-port= output= env|e= name= cwd= user|u=
    dry-run from= script= here json every= cron= time-zone=""");

    private final List<Directive> directives;
    private final Remarks remarks;

    BerthDirectives(Header header, Remarks remarks) {
        this.directives = header.directives(Header.BERTH, OPTIONS);
        this.remarks = remarks;
    }

    boolean statesNodes() {
        return directives.stream().anyMatch(directive -> directive.name().equals("nodes"));
    }

    /** They come after another dialect's, and so win over those. */
    void addTo(Draft draft) {
        draft.readEach(directives, directive -> read(directive, draft));
        // Last, since it is relative to --cwd.
        directives.stream()
                .filter(directive -> directive.name().equals("output"))
                .forEach(output -> remarks.reading(
                        output,
                        () -> draft.request.setOutput(Values.resolve(
                                draft.request.getRawCwd().isEmpty()
                                        ? draft.caller.getDirectory()
                                        : draft.request.getRawCwd(),
                                draft.paths.inPath(output.line(), output.value())))));
    }

    private void read(Directive directive, Draft draft) {
        SubmitRequest.Builder request = draft.request;
        String value = directive.value();
        switch (directive.name()) {
            case "gpus" -> {
                int colon = value.lastIndexOf(':');
                draft.setGpus(value.substring(0, Math.max(0, colon)), amount(value.substring(colon + 1), Limits.GPUS));
                draft.settings.clearGpusPerTask();
            }
            case "gpus-per-node" -> {
                draft.setGpus("", Values.number(value, 0, Limits.GPUS));
                draft.settings.clearGpusPerTask();
                request.setNodes(Math.max(1, request.getNodes()));
            }
            case "gpu-memory" -> request.setGpuMemoryMb(Values.memory((double) Sizes.parseMebibytes(value)));
            case "gpu-slot" -> request.setGpuSlot(true);
            case "prefer-gpus" -> request.clearPreferGpus().addAllPreferGpus(indices(value));
            case "force-gpus" -> request.clearForceGpus().addAllForceGpus(indices(value));
            case "cpus" -> request.setCpus(amount(value, Limits.CPUS));
            case "memory" -> request.setMemoryMb(Values.memory((double) Sizes.parseMebibytes(value)));
            case "exclusive" -> request.setExclusive(true);
            case "require" -> request.setRequire(value);
            case "prefer" -> request.setPrefer(value);
            case "priority" ->
                request.setPriority(Values.number(value, -Limits.PRIORITY_MAGNITUDE, Limits.PRIORITY_MAGNITUDE));
            case "walltime" -> request.setWalltimeSeconds(seconds(value));
            case "signal" -> {
                String[] parts = value.split("@", 2);
                if (parts.length == 1) {
                    throw Values.expected("a signal's name and a duration, such as USR1@5m", value);
                }
                request.setWarningSignal(parts[0]).setWarningSeconds(seconds(parts[1]));
            }
            case "retries" -> request.setRetries(Values.number(value, 0, Limits.RETRIES));
            case "hold" -> request.setHold(true);
            case "delay" -> request.setDelaySeconds(seconds(value));
            case "after" -> request.addAllAfter(Values.jobIds(value, ","));
            case "after-any" -> request.addAllAfterAny(Values.jobIds(value, ","));
            case "array" -> {
                IndexList indices = IndexList.parse(value);
                request.setArray(indices.range())
                        .setMaxRunning(indices.maxRunning() > 0 ? indices.maxRunning() : request.getMaxRunning());
            }
            case "max-running" -> request.setMaxRunning(Values.number(value, 1, Integer.MAX_VALUE));
            case "nodes" -> request.setNodes(Values.number(value, 1, Limits.GANG_NODES));
            case "master-port" -> request.setMasterPort(Values.number(value, 0, HostPort.HIGHEST_PORT));
            case "env" -> {
                if (value.indexOf('=') < 1) {
                    throw Values.expected("NAME=VALUE", value);
                }
                request.addRawEnv(ByteString.copyFromUtf8(value));
            }
            case "name" -> request.setName(value);
            case "cwd" -> draft.setDirectory(directive);
            case "user" -> request.setUser(value);
            case "output" -> {}
            default ->
                throw remarks.refusal(
                        directive.line(),
                        directive
                                + (directive.name().startsWith("-")
                                        ? " is not an option of a job." + OPTIONS.suggestion(directive.option())
                                        : " belongs on the command line."));
        }
    }

    private static double amount(String text, int max) {
        if (!text.matches("[0-9]++|[0-9]*+\\.[0-9]++") || Double.parseDouble(text) > max) {
            throw Values.expected("a number from 0 to " + max + ", such as 4 or 0.5", text);
        }
        return Double.parseDouble(text);
    }

    private static int seconds(String text) {
        return Values.seconds(Durations.parse(text).toSeconds(), text);
    }

    private static List<Integer> indices(String text) {
        return Stream.of(text.replaceFirst("^\\[(.*)]$", "$1").split(",", -1))
                .map(index -> Values.number(index.strip(), 0, Limits.GPUS - 1))
                .toList();
    }
}
