package io.berth.batch;

import io.berth.config.BatchSite;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What PBS Pro, OpenPBS and Torque have in common. */
abstract class PbsFamily implements BatchSystem {
    private static final Pattern ID =
            Pattern.compile("(?m)^\\h*+(\\d{1,18}+(?:\\[\\])?(?:\\.[\\w.@:-]{1,512}+)?)\\h*+$");

    final BatchSite site;
    final String account;
    final CommandRunner runner;

    PbsFamily(BatchSite site, String account, CommandRunner runner) {
        this.site = site;
        this.account = account;
        this.runner = runner;
    }

    /** Asks for the cores, memory, GPUs and node. */
    abstract void addResources(Directives lines, BatchRequest request);

    /** The options that make {@code qstat} print JSON or XML. */
    abstract List<String> structuredFormat();

    @Override
    public String directives(BatchRequest request) {
        Directives lines = new Directives("#PBS", site);
        addResources(lines, request);
        return lines.addIf(
                        !request.walltime().isZero() && !lines.siteHas("\\bwalltime="),
                        "-l walltime=" + request.clockTime())
                .addIf(!site.queue().isEmpty(), "-q " + site.queue())
                .addIf(!site.account().isEmpty(), "-A " + site.account())
                .add("-r n")
                // By default the owner gets a mail for each job that is deleted.
                .addIf(!lines.siteHas("(^|\\s)-m"), "-m n")
                .text();
    }

    /** Slurm's qsub gives these words to a shell, so none of them is a path that a user chose. */
    @Override
    public String submit(String name, Path script, String output) throws BatchException {
        Reply reply = runner.run(Command.of(
                        "qsub",
                        "-N",
                        name,
                        "-j",
                        "oe",
                        "-o",
                        output,
                        script.getFileName().toString())
                .in(script.resolveSibling(".")));
        return ids(reply.output()).stream().reduce((earlier, last) -> last).orElseThrow(reply::unreadable);
    }

    /** JSON and XML can be damaged by what a job's variables hold, and old servers have neither; then text serves. */
    @Override
    public Map<String, BatchJob> status(Set<String> ids) throws BatchException {
        Map<String, BatchJob> jobs = Qstat.read(
                runner.run(Command.of("qstat").with(structuredFormat()).with(ids)), ids);
        Set<String> rest = new TreeSet<>(ids);
        rest.removeAll(jobs.keySet());
        if (!rest.isEmpty()) {
            Reply reply = runner.run(Command.of("qstat", "-f").with(rest));
            jobs.putAll(Qstat.read(reply, rest));
            if (jobs.isEmpty()) {
                throw reply.unreadable();
            }
        }
        return jobs;
    }

    @Override
    public List<BatchJob> named(String name) throws BatchException {
        int at = site.queue().indexOf('@');
        List<String> server = at < 0 ? List.of() : List.of(site.queue().substring(at));
        Command select = Command.of("qselect", "-N", name, "-u", account);
        Reply reply;
        try {
            reply = runner.run(server.isEmpty() ? select : select.with("-q").with(server));
        } catch (NotRunException noQselect) {
            // Some sites install only qsub, qstat and qdel. The whole queue says the same, at more cost to the server.
            Reply queue = runner.run(Command.of("qstat", "-f").with(server));
            return ownNamed(name, Stanza.parseAll(queue.output()).orElseThrow(queue::unreadable));
        }
        List<String> ids = ids(reply.output());
        if (ids.isEmpty()) {
            if (!reply.stdout().isBlank()) {
                throw reply.unreadable();
            }
            return List.of();
        }
        Map<String, BatchJob> jobs = status(new TreeSet<>(ids));
        return ids.stream()
                .map(id -> jobs.getOrDefault(id, new BatchJob(id, name, BatchState.UNKNOWN, "")))
                .toList();
    }

    List<BatchJob> ownNamed(String name, List<Stanza> jobs) {
        return jobs.stream()
                .filter(job -> job.get("Job_Owner").startsWith(account + "@"))
                .map(Qstat::job)
                .filter(job -> job.name().equals(name))
                .toList();
    }

    @Override
    public void delete(String id) throws BatchException {
        runner.run(Command.of("qdel", id)).output();
    }

    /** @param totalAttribute the one that counts the node's cores */
    static NodeCores readCores(Reply pbsnodes, String totalAttribute, ToIntFunction<Stanza> inUse)
            throws BatchException {
        List<Stanza> nodes = Stanza.parseAll(pbsnodes.output()).orElse(List.of());
        if (nodes.size() != 1 || !nodes.get(0).get(totalAttribute).matches("\\d{1,9}")) {
            throw pbsnodes.unreadable();
        }
        return new NodeCores(Integer.parseInt(nodes.get(0).get(totalAttribute)), inUse.applyAsInt(nodes.get(0)));
    }

    static Predicate<String> otherThan(Set<String> ids) {
        Set<String> numbers = ids.stream().map(Qstat::number).collect(Collectors.toSet());
        return id -> !numbers.contains(Qstat.number(id));
    }

    private static List<String> ids(String output) {
        return ID.matcher(output).results().map(id -> id.group(1)).toList();
    }
}
