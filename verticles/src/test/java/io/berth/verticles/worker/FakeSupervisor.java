package io.berth.verticles.worker;

import io.berth.api.records.AttemptId;
import io.berth.api.records.Exit;
import io.berth.api.records.StopCause;
import io.berth.runner.Supervisor;
import io.berth.runner.wire.HereAnswer;
import io.berth.runner.wire.ProcessSpec;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** Writes down each call with its job's id, and gives the answers that the test has queued. */
final class FakeSupervisor implements Supervisor {
    final Queue<HereAnswer> answers = new ArrayDeque<>();

    final List<ProcessSpec> launched = new ArrayList<>();
    private final List<String> calls = new ArrayList<>();

    /** Those since it was last asked. */
    List<String> takeCalls() {
        List<String> taken = List.copyOf(calls);
        calls.clear();
        return taken;
    }

    @Override
    public void launch(ProcessSpec spec) {
        launched.add(spec);
        calls.add("launch " + spec.getId().getJob());
    }

    @Override
    public void stop(AttemptId id, StopCause cause) {
        calls.add("stop " + id.getJob() + " " + cause);
    }

    @Override
    public void setWalltime(AttemptId id, long walltimeMs) {
        calls.add("walltime " + id.getJob() + " " + walltimeMs);
    }

    @Override
    public CompletionStage<HereAnswer> claim(AttemptId id) {
        calls.add("claim " + id.getJob());
        return answer();
    }

    @Override
    public CompletionStage<HereAnswer> finish(AttemptId id, Exit exit) {
        calls.add("finish " + id.getJob() + " " + exit.getCode());
        return answer();
    }

    @Override
    public void forget(AttemptId id) {
        calls.add("forget " + id.getJob());
    }

    @Override
    public void close() {
        calls.add("close");
    }

    private CompletionStage<HereAnswer> answer() {
        return answers.isEmpty()
                ? CompletableFuture.failedFuture(new IOException("not connected"))
                : CompletableFuture.completedFuture(answers.remove());
    }
}
