package io.berth.batch;

import io.berth.config.BatchSite;
import java.util.List;
import java.util.Set;

/** PBS Pro and OpenPBS. */
final class PbsPro extends PbsFamily {
    PbsPro(BatchSite site, String account, CommandRunner runner) {
        super(site, account, runner);
    }

    @Override
    void addResources(Directives lines, BatchRequest request) {
        String chunk = "1:ncpus=" + request.cpus()
                + (request.memoryMb().isPresent() ? ":mem=" + request.memoryMb().getAsLong() + "mb" : "")
                + (request.gpus() > 0 ? ":ngpus=" + request.gpus() : "")
                + (request.node().isEmpty() ? "" : ":host=" + request.node());
        lines.addIf(!lines.siteHas("(\\b|-l)select="), "-l select=" + chunk);
    }

    /** Without -x, which fails where the server keeps no history. A complaint then says that a job has finished. */
    @Override
    List<String> structuredFormat() {
        return List.of("-f", "-F", "json");
    }

    @Override
    public NodeCores cores(String node, Set<String> exceptIds) throws BatchException {
        return readCores(
                runner.run(Command.of("pbsnodes", node)),
                "resources_available.ncpus",
                host -> CoreLists.inPbsProJobs(host.get("jobs"), otherThan(exceptIds)));
    }
}
