package io.berth.cli.commands;

import io.berth.api.v1.Job;
import io.berth.api.v1.UpdateJobRequest;
import io.berth.cli.output.JobJson;
import io.berth.cli.output.JobText;
import io.berth.cli.output.Json;
import io.berth.cli.output.Terminal;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Function;

/** What the commands that change jobs have in common: a line for each job, or the jobs as JSON. */
record JobChanges(Invocation invocation, boolean json) {
    /** Returns the exit code. */
    int changeEach(List<String> ids, Function<String, Job> change, String message) {
        Terminal terminal = invocation.terminal();
        Batch<Job> batch = Batch.tryEach(new LinkedHashSet<>(ids), change, terminal);
        if (json) {
            Json.print(terminal, out -> out.array(batch.accepted(), JobJson::job));
        } else {
            batch.accepted().forEach(job -> terminal.print(JobText.outcome(job, message)));
        }
        return batch.exitCode();
    }

    void update(UpdateJobRequest change, String message) {
        Job job = invocation.connect().updateJob(change);
        if (json) {
            Json.print(invocation.terminal(), out -> JobJson.job(out, job));
        } else {
            invocation.terminal().print(JobText.outcome(job, message));
        }
    }
}
