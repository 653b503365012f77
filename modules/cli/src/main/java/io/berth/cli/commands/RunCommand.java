package io.berth.cli.commands;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.v1.SubmitRequest;
import io.berth.cli.caller.Caller;
import io.berth.cli.client.BerthClient;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = {
            "Run a job, show its output and exit with its code.",
            "Ctrl-C cancels the job. A hang-up leaves it running."
        },
        footer = {
            "  berth run --gpus 1 python train.py --epochs 3",
            "  berth run --cpus 8 --memory 16G 'make -j8 && make test'",
            "  berth run --gpus 1 --require 'ad.gpu_memory_mb[0] >= 40000' ./big.sh",
            "  berth run --nodes 2 --gpus-per-node 4 torchrun train.py",
            "  berth run --gpus 1 --here bash    # a shell with one GPU"
        })
public final class RunCommand implements BerthCommand {
    @Mixin
    JobArguments job = new JobArguments();

    @Option(
            names = "--here",
            description =
                    "Reserve on this node, and run on this terminal (admins only, on Linux). A hang-up then cancels the job.")
    boolean here;

    /** Known only so that the refusal can name the right command. */
    @Option(
            names = {"--every", "--cron", "--time-zone"},
            hidden = true)
    @Nullable
    String schedule;

    @Override
    public int run(Invocation invocation) {
        SubmitRequest request = toRequest(invocation);
        if (here) {
            invocation.login().ifPresent(login -> {
                throw new BerthException(
                        ErrorCode.BAD_REQUEST,
                        "--here reserves on this machine's node, but you are logged in to " + login
                                + ". Run it on one of that cluster's nodes, or `berth logout`.");
            });
        }
        if (request.getDryRun()) {
            return Submissions.submitAndReport(invocation, request, false, id -> id);
        }
        if (here) {
            return new HereJob(invocation.connectOrStart(), invocation.terminal())
                    .run(request, job.options.directory(invocation.caller()));
        }
        BerthClient client = invocation.connectOrStart();
        Interruptions interruptions = Interruptions.install(client, invocation.terminal());
        String id = Submissions.submit(client, request, invocation.terminal()).getId();
        interruptions.submitted(id);
        return new AttachedJob(id, client, invocation.terminal(), interruptions).watchToEnd();
    }

    private SubmitRequest toRequest(Invocation invocation) {
        if (schedule != null) {
            throw new UsageException("--every, --cron and --time-zone make a schedule, which only `berth submit` does");
        }
        if (here) {
            checkHere();
        }
        List<SubmitRequest.Builder> requests = job.toRequests(invocation);
        if (requests.size() > 1) {
            throw new UsageException("the script has " + requests.size()
                    + " blocks, each of which is a job, and `run` follows one; use `berth submit`");
        }
        SubmitRequest.Builder request = requests.get(0);
        if (!request.hasRetries()) {
            request.setRetries(0);
        }
        if (here) {
            request.setHerePid(Math.toIntExact(ProcessHandle.current().pid()));
        }
        return request.build();
    }

    private void checkHere() {
        JobOptions options = job.options;
        if (job.commandList != null || options.array.tasks != null) {
            throw new UsageException("--here runs one command, so it excludes --array and --from");
        }
        if (job.script != null) {
            throw new UsageException("--here runs a command on this terminal, so it excludes --script");
        }
        if (options.gang.isGang()) {
            throw new UsageException("--here runs on this terminal, so it excludes --nodes and --gpus-per-node");
        }
        if (options.retries != null && options.retries > 0) {
            throw new UsageException("--here runs its command once, so it excludes --retries");
        }
        if (options.output != null) {
            throw new UsageException("--here writes to your terminal, so it excludes --output; redirect it instead");
        }
        if (!Caller.os().equals("linux")) {
            throw new UsageException("--here works only on Linux");
        }
    }
}
