package io.berth.cli.commands;

import com.google.protobuf.ByteString;
import io.berth.api.Limits;
import io.berth.api.Scripts;
import io.berth.api.v1.Script;
import io.berth.api.v1.ScriptSettings;
import io.berth.api.v1.SubmitRequest;
import io.berth.batch.script.ScriptJobs;
import io.berth.cli.caller.InputFile;
import io.berth.cli.caller.RawText;
import io.berth.cli.client.BerthClient;
import io.berth.cli.client.Retry;
import java.util.List;
import java.util.function.Consumer;

/** Reads the file of {@code --script} here, so that its mistakes are named before any node is started or asked. */
record ScriptSubmission(JobOptions options, Invocation invocation, Consumer<String> warnings) {
    /** {@code request} holds the options, which win over the file. */
    List<SubmitRequest.Builder> read(String file, SubmitRequest.Builder request) {
        ByteString text =
                InputFile.named("the script", file).read(invocation.caller().directory(), Limits.SCRIPT_BYTES);
        request.setScript(Script.newBuilder().setFile(nameOf(file)).setRawText(text));
        if (options.gang.nodes == 0) {
            // --gpus-per-node alone makes a gang of one, but is no word on how many nodes the file may ask for.
            request.clearNodes();
        }
        ScriptJobs jobs = ScriptJobs.of(request.build());
        jobs.warnings().forEach(this::warn);
        boolean noGpu =
                asksForNoGpu() || gorqueHasNoGpuToWaitFor(jobs.requests().get(0));
        return jobs.requests().stream()
                .map(job -> withZeros(job.toBuilder(), noGpu))
                .toList();
    }

    private static String nameOf(String file) {
        String name = file.length() > Limits.NAME_CHARACTERS ? Scripts.baseName(file) : file;
        return name.equals("-") ? "stdin" : RawText.encode(name).toStringUtf8();
    }

    private void warn(String warning) {
        invocation.terminal().warn(warning);
        warnings.accept(warning);
    }

    private boolean asksForNoGpu() {
        return (options.gpus.amount != null && options.gpus.amount.count() == 0)
                || Integer.valueOf(0).equals(options.gang.gpusPerNode);
    }

    /** Gorque's format cannot say whether a job needs a GPU, so it gets one wherever there are any. */
    private boolean gorqueHasNoGpuToWaitFor(SubmitRequest job) {
        if (job.getScript().getSettings().getDialect() != ScriptSettings.Dialect.GORQUE || options.gpus.saysHowMuch()) {
            return false;
        }
        BerthClient client = invocation.connectOrStart();
        Retry retry = Retry.forSubmission(invocation.terminal()::say);
        boolean none = retry.call(client::listNodes).stream().allMatch(node -> node.getGpusCount() == 0)
                && retry.call(client::listPools).stream().allMatch(pool -> pool.getGpus() == 0);
        if (none) {
            warn("no node or pool has a GPU, so these jobs do not ask for one; --gpus 1 would wait for one");
        }
        return none;
    }

    /** A request cannot tell an option of 0 from one that was left out. */
    private SubmitRequest.Builder withZeros(SubmitRequest.Builder job, boolean noGpu) {
        if (noGpu) {
            job.clearGpus()
                    .clearGpuModel()
                    .clearGpuMemoryMb()
                    .clearGpuSlot()
                    .clearPreferGpus()
                    .clearForceGpus();
        }
        if (options.memoryMebibytes != null) {
            job.setMemoryMb(options.memoryMebibytes);
        }
        if (options.start.delay != null && options.start.delay.isZero()) {
            job.clearDelaySeconds();
        }
        if (options.walltime != null && options.walltime.isZero()) {
            job.clearWalltimeSeconds().clearWarningSignal().clearWarningSeconds();
        }
        return job;
    }
}
