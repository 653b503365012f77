package io.berth.verticles.worker;

import io.berth.batch.ShadowJobs;
import io.berth.config.ConfigException;
import io.berth.hardware.Machine;
import io.berth.runner.Supervisor;
import io.berth.runner.accounts.NodeAccount;
import io.vertx.core.Context;
import java.io.IOException;
import java.time.Clock;
import java.util.Optional;

/** What the setting {@code shadow} puts between a worker and its supervisor and hardware. */
record Shadowing(ShadowJobs jobs, ShadowedSupervisor supervisor) {
    /** Empty unless it is set. Closing the result's supervisor closes all. */
    static Optional<Shadowing> start(RunningWorker.Site site, Supervisor supervisor, Context context, Clock clock) {
        NodeAccount node = NodeAccount.ofThisProcess(site.settings().trustAllUsers());
        return site.settings().shadow().map(shadow -> {
            try {
                ShadowJobs jobs =
                        ShadowJobs.start(shadow, site.home().placeholders(), node.name(), node::commandPrefix);
                return new Shadowing(
                        jobs,
                        new ShadowedSupervisor(
                                supervisor,
                                jobs,
                                node::runnerOf,
                                shadow.timeout(),
                                task -> context.runOnContext(turn -> task.run()),
                                clock));
            } catch (IOException failure) {
                supervisor.close();
                throw ConfigException.cannot("read " + site.home().placeholders(), failure, "Check that directory.");
            }
        });
    }

    /** It may block. */
    Machine.Snapshot withForeignCores(Machine.Snapshot snapshot) {
        int unavailable = jobs.unavailableCpuMillis(snapshot.node().getCpuMillis());
        return new Machine.Snapshot(
                snapshot.node(),
                snapshot.sample().toBuilder().setForeignCpuMillis(unavailable).build(),
                snapshot.installedGpus());
    }
}
