package io.berth.batch;

import io.berth.config.BatchSite;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Torque, or the commands that Slurm ships to imitate it. Used by one thread at a time. */
final class Torque extends PbsFamily {
    /** How Slurm's qstat, silently, says that it has none of the jobs. */
    private static final int NO_SUCH_JOB = 153;

    private @Nullable Boolean imitation;

    Torque(BatchSite site, String account, CommandRunner runner) {
        super(site, account, runner);
    }

    @Override
    void addResources(Directives lines, BatchRequest request) {
        String node = (request.node().isEmpty() ? "1" : request.node()) + ":ppn=" + request.cpus()
                + (request.gpus() > 0 ? ":gpus=" + request.gpus() : "");
        lines.addIf(!lines.siteHas("(\\b|-l)nodes="), "-l nodes=" + node)
                .addIf(
                        request.memoryMb().isPresent(),
                        "-l mem=" + request.memoryMb().orElse(0) + "mb");
    }

    @Override
    List<String> structuredFormat() {
        return List.of("-x");
    }

    @Override
    public Map<String, BatchJob> status(Set<String> ids) throws BatchException {
        if (!isImitation()) {
            return super.status(ids);
        }
        Map<String, BatchJob> jobs = new HashMap<>();
        ids.forEach(id -> jobs.put(id, BatchJob.forgotten(id)));
        slurmJobs(ids).forEach(job -> jobs.replace(job.id(), Qstat.job(job)));
        return jobs;
    }

    @Override
    public List<BatchJob> named(String name) throws BatchException {
        return isImitation() ? ownNamed(name, slurmJobs(Set.of())) : super.named(name);
    }

    @Override
    public NodeCores cores(String node, Set<String> exceptIds) throws BatchException {
        Predicate<String> counted = otherThan(exceptIds);
        if (isImitation()) {
            // Slurm's pbsnodes lists no jobs.
            int inUse = CoreLists.sum(slurmJobs(Set.of()).stream()
                    .filter(job -> job.get("job_state").equals("R") && counted.test(job.id()))
                    .mapToInt(job -> CoreLists.inSlurmExecHost(job.get("exec_host"), node)));
            return readCores(runner.run(Command.of("pbsnodes", node)), "np", found -> inUse);
        }
        Reply xml = runner.run(Command.of("pbsnodes", "-x", node));
        // A note that an admin left on the node can damage the XML.
        Reply reply = Stanza.parseAll(xml.output()).isPresent() ? xml : runner.run(Command.of("pbsnodes", node));
        return readCores(reply, "np", found -> CoreLists.inTorqueJobs(found.get("jobs"), counted));
    }

    /** Slurm's qstat is a Perl script, which refuses this option in Perl's words. Neither asks the server. */
    private boolean isImitation() throws BatchException {
        if (imitation == null) {
            Reply reply = runner.run(Command.of("qstat", "--version"));
            boolean refused = reply.stderr().contains("Unknown option: version");
            if (!refused && !reply.succeeded()) {
                return false;
            }
            imitation = refused;
        }
        return imitation;
    }

    /** All jobs, if no id is given. */
    private List<Stanza> slurmJobs(Set<String> ids) throws BatchException {
        Reply reply = runner.run(Command.of("qstat", "-f").with(ids));
        if (reply.exitCode() == NO_SUCH_JOB && !reply.stderr().contains("Problem loading")) {
            return List.of();
        }
        return Stanza.parseAll(reply.output()).orElseThrow(reply::unreadable);
    }
}
