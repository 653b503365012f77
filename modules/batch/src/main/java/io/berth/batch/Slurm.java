package io.berth.batch;

import io.berth.config.BatchSite;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Slurm's own commands. */
final class Slurm implements BatchSystem {
    private static final Pattern SUBMITTED =
            Pattern.compile("(?m)^(?:Submitted batch job )?(\\d{1,18}+)(?:;\\S++| on cluster \\S++)?\\h*+$");
    private static final Pattern CLUSTERS = Pattern.compile("(?:^|\\s)(?:-M\\s*|--clusters?[= ]\\s*)([\\w,.-]+)");

    private static final Pattern CPUS_IN_USE = Pattern.compile("\\bCPUAlloc=(\\d{1,9})\\b");

    /** Since 22.05 the effective count comes first, which leaves out the cores that the system keeps. */
    private static final Pattern CPUS = Pattern.compile("\\bCPU(?:Efctv|Tot)=(\\d{1,9})\\b");

    private final BatchSite site;
    private final String account;
    private final CommandRunner runner;

    Slurm(BatchSite site, String account, CommandRunner runner) {
        this.site = site;
        this.account = account;
        this.runner = runner;
    }

    @Override
    public String directives(BatchRequest request) {
        Directives lines = new Directives("#SBATCH", site);
        return lines.add("--nodes=1")
                .add("--ntasks=1")
                .add("--cpus-per-task=" + request.cpus())
                .addIf(
                        request.memoryMb().isPresent() && !lines.siteHas("--mem-per-"),
                        "--mem=" + request.memoryMb().orElse(0) + "M")
                .addIf(request.gpus() > 0 && !lines.siteHas("--gpus|(^|\\s)-G"), "--gres=gpu:" + request.gpus())
                .addIf(!request.walltime().isZero(), "--time=" + request.clockTime())
                .addIf(!request.node().isEmpty(), "--nodelist=" + request.node())
                .addIf(!site.queue().isEmpty(), "--partition=" + site.queue())
                .addIf(!site.account().isEmpty(), "--account=" + site.account())
                .add("--no-requeue")
                .text();
    }

    @Override
    public String submit(String name, Path script, String output) throws BatchException {
        Reply reply = runner.run(Command.of(
                        "sbatch",
                        "--parsable",
                        "--job-name=" + name,
                        "--output=" + output,
                        script.getFileName().toString())
                .in(script.resolveSibling(".")));
        return SUBMITTED
                .matcher(reply.output())
                .results()
                .map(id -> id.group(1))
                .reduce((earlier, last) -> last)
                .orElseThrow(reply::unreadable);
    }

    /** Asked for by id, squeue fails on a lone one that it has forgotten. Asked for by account, it only leaves it out. */
    @Override
    public Map<String, BatchJob> status(Set<String> ids) throws BatchException {
        Map<String, BatchJob> jobs = new HashMap<>();
        ids.forEach(id -> jobs.put(id, BatchJob.forgotten(id)));
        queue("--states=all", "--user=" + account)
                .forEach(row -> jobs.replace(row.job().id(), row.job()));
        return jobs;
    }

    @Override
    public List<BatchJob> named(String name) throws BatchException {
        return queue("--states=all", "--user=" + account, "--name=" + name).stream()
                .map(Squeue.Row::job)
                .filter(job -> job.name().equals(name))
                .toList();
    }

    @Override
    public void delete(String id) throws BatchException {
        runner.run(command("scancel").with(id)).output();
    }

    /** The node's own count, since a job's covers all its nodes, and other people's jobs may be hidden. */
    @Override
    public NodeCores cores(String node, Set<String> exceptIds) throws BatchException {
        Reply reply = runner.run(command("scontrol").with("--oneliner", "show", "node", node));
        Matcher cpus = CPUS.matcher(reply.output());
        Matcher inUse = CPUS_IN_USE.matcher(reply.output());
        if (!cpus.find() || !inUse.find()) {
            throw reply.unreadable();
        }
        int excepted = exceptIds.isEmpty()
                ? 0
                : CoreLists.sum(queue("--nodelist=" + node).stream()
                        .filter(row -> exceptIds.contains(row.job().id()))
                        .mapToInt(Squeue.Row::cpus));
        return new NodeCores(Integer.parseInt(cpus.group(1)), Math.max(0, Integer.parseInt(inUse.group(1)) - excepted));
    }

    private List<Squeue.Row> queue(String... filters) throws BatchException {
        Reply reply = runner.run(command("squeue")
                .with("--noheader", "--all", "--format=" + Squeue.FORMAT)
                .with(filters));
        if (reply.stderr().contains("error:")) {
            throw reply.unreadable();
        }
        return Squeue.parse(reply.output()).orElseThrow(reply::unreadable);
    }

    /** A job that a directive sent to another cluster is known only there. */
    private Command command(String program) {
        Matcher clusters = CLUSTERS.matcher(String.join(" ", site.directives()));
        return clusters.find() ? Command.of(program, "--clusters=" + clusters.group(1)) : Command.of(program);
    }
}
