package io.berth.verticles.worker;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.protobuf.ByteString;
import io.berth.api.Ids;
import io.berth.api.Text;
import io.berth.api.Units;
import io.berth.api.bus.Launch;
import io.berth.api.records.AttemptId;
import io.berth.api.records.GpuDevice;
import io.berth.api.records.GpuShare;
import io.berth.api.records.JobSpec;
import io.berth.api.records.NodeRecord;
import io.berth.api.v1.LogStream;
import io.berth.hardware.GpuBinding;
import io.berth.hardware.Machine;
import io.berth.runner.logs.LogFiles;
import io.berth.runner.wire.Fallback;
import io.berth.runner.wire.Here;
import io.berth.runner.wire.Limits;
import io.berth.runner.wire.Owner;
import io.berth.runner.wire.ProcessSpec;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Decides where and with what environment an attempt runs. */
final class ProcessSpecs {
    private static final Duration PATIENCE_WITH_CALLER = Duration.ofSeconds(30);

    private final LogFiles logs;
    private final Path workDirectories;
    private final Duration killGrace;
    private final List<ByteString> nodeEnvironment;

    ProcessSpecs(LogFiles logs, Path workDirectories, Duration killGrace, Map<String, String> nodeEnvironment) {
        this.logs = logs;
        this.workDirectories = workDirectories;
        this.killGrace = killGrace;
        this.nodeEnvironment = nodeEnvironment.entrySet().stream()
                .filter(variable -> !variable.getKey().equals("BERTH_TOKEN"))
                .map(variable -> ByteString.copyFromUtf8(variable.getKey() + "=" + variable.getValue()))
                .toList();
    }

    ProcessSpec of(Launch launch, Machine.Snapshot machine) {
        NodeRecord node = machine.node();
        JobSpec job = launch.getSpec();
        AttemptId id = launch.getId();
        boolean otherOs = !job.getCallerOs().isEmpty()
                && !job.getCallerOs().equals(node.getAd().getOs());
        boolean inherits = !otherOs
                && !(job.getCallerDirectory().isEmpty()
                        && job.getEnvironmentDigest().isEmpty());
        ProcessSpec.Builder process = ProcessSpec.newBuilder()
                .setId(id)
                .setGrant(launch.getGrant())
                .setLimits(Limits.newBuilder()
                        .setCpuMillis(launch.getGrant().getCpuMillis())
                        .setMemoryMb(
                                job.getResources().getMemoryIsLimit()
                                        ? launch.getGrant().getMemoryMb()
                                        : 0))
                .setOwner(Owner.newBuilder()
                        .setAccount(launch.getOwner())
                        .setAdmin(launch.getByAdmin())
                        .setBroughtEnvironment(inherits)
                        .addAllVariables(environment(List.of(), launch, machine)))
                .addAllArgv(Placeholders.command(launch))
                .setShell(job.getShell())
                .addAllEnvironment(environment(
                        inherits ? launch.getEnvironment().getVariablesList() : nodeEnvironment, launch, machine))
                .setStdoutPath(logs.path(id, LogStream.STDOUT).toString())
                .setStderrPath(logs.path(id, LogStream.STDERR).toString())
                .setWalltimeMs(launch.getWalltimeMs())
                .setWarningSignal(job.getWarningSignal())
                .setWarningMs(job.getWarningMs())
                .setKillGraceMs(killGrace.toMillis());
        if (job.getHerePid() != 0) {
            return process.setDirectory(job.getCwd().isEmpty() ? job.getCallerDirectory() : job.getCwd())
                    .setHere(Here.newBuilder()
                            .setPid(job.getHerePid())
                            .setSubmitTime(launch.getSubmitTime())
                            .setPatienceMs(PATIENCE_WITH_CALLER.toMillis()))
                    .setNote("ran on its caller's terminal, so its output is not in the log")
                    .build();
        }
        if (!job.getOutput().isEmpty()) {
            process.setOutput(Placeholders.output(job.getOutput(), id));
        }
        if (job.hasScript()) {
            new ScriptProcess(launch, node).addTo(process);
        }
        if (!job.getCwd().isEmpty()) {
            return process.setDirectory(job.getCwd()).build();
        }
        Path fresh = workDirectories.resolve(Ids.task(id.getJob(), id.getIndex()));
        return process.setDirectory(otherOs ? ByteString.EMPTY : job.getCallerDirectory())
                .setFallback(Fallback.newBuilder()
                        .setRefusal(launch.getMayFallBack() ? "" : whyFresh(job, node, otherOs))
                        .setDirectory(ByteString.copyFromUtf8(fresh.toString()))
                        .addAllEnvironment(
                                inherits ? environment(nodeEnvironment, launch, machine) : process.getEnvironmentList())
                        .setNote("ran in the fresh directory " + fresh + " with the node's environment, because "
                                + whyFresh(job, node, otherOs)))
                .build();
    }

    private static String whyFresh(JobSpec job, NodeRecord node, boolean otherOs) {
        if (otherOs) {
            return node.getName() + " runs " + node.getAd().getOs() + " and the job came from " + job.getCallerOs();
        }
        return job.getCallerDirectory().isEmpty()
                ? "it was submitted with no directory"
                : node.getName() + " has no " + job.getCallerDirectory().toStringUtf8();
    }

    /** Variables are held as ISO 8859-1 text, which maps every byte to itself. */
    private static List<ByteString> environment(List<ByteString> base, Launch launch, Machine.Snapshot machine) {
        Map<String, String> variables = new LinkedHashMap<>();
        base.forEach(variable -> assign(variables, variable));
        ScriptProcess.forgetEnclosingJob(variables);
        variables.putIfAbsent("PYTHONUNBUFFERED", "1");
        launch.getSpec().getVariablesList().forEach(variable -> assign(variables, variable));

        AttemptId id = launch.getId();
        variables.put("BERTH_JOB_ID", Long.toString(id.getJob()));
        variables.put("BERTH_TASK_INDEX", Integer.toString(id.getIndex()));
        variables.put("BERTH_ATTEMPT", Integer.toString(id.getNumber()));
        variables.put("BERTH_NODE", machine.node().getName());
        if (launch.hasRendezvous()) {
            GangVariables.apply(variables, launch);
        }
        if (launch.getSpec().hasScript()) {
            new ScriptProcess(launch, machine.node()).addVariables(variables);
        }
        GpuBinding.apply(variables, machine.installedGpus(), granted(launch, machine));
        variables.remove("BERTH_GPU_FRACTION");
        launch.getGrant().getGpusList().stream()
                .mapToInt(GpuShare::getMillionths)
                .filter(millionths -> millionths < Units.WHOLE_GPU)
                .min()
                .ifPresent(millionths -> variables.put("BERTH_GPU_FRACTION", Text.number(Units.gpus(millionths))));

        return variables.entrySet().stream()
                .map(variable -> ByteString.copyFrom(variable.getKey() + "=" + variable.getValue(), ISO_8859_1))
                .toList();
    }

    /** In the grant's order. Cards are found by identity, so each has the index that it has now. */
    private static List<GpuDevice> granted(Launch launch, Machine.Snapshot machine) {
        return launch.getGrant().getGpusList().stream()
                .flatMap(share -> machine.offeredGpu(share.getGpuId()).stream())
                .toList();
    }

    private static void assign(Map<String, String> variables, ByteString assignment) {
        String text = assignment.toString(ISO_8859_1);
        int equals = text.indexOf('=');
        // A process's environment may hold any string, and the caller's is passed on as it was.
        if (equals > 0) {
            variables.put(text.substring(0, equals), text.substring(equals + 1));
        }
    }
}
