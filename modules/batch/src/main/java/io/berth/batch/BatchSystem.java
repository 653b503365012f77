package io.berth.batch;

import io.berth.config.BatchKind;
import io.berth.config.BatchSite;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** One dialect of batch commands, as one account runs them. Every call blocks for a bounded time. */
interface BatchSystem {
    static BatchSystem of(BatchKind kind, BatchSite site, String account, CommandRunner runner) {
        return switch (kind) {
            case SLURM -> new Slurm(site, account, runner);
            case PBS -> new PbsPro(site, account, runner);
            case TORQUE -> new Torque(site, account, runner);
            case SSH -> throw new IllegalArgumentException("SSH has no queue");
        };
    }

    /** The lines that follow a script's first. The site's own come last, and win. */
    String directives(BatchRequest request);

    /**
     * Returns the job's id. The job may exist even if this throws, unless it is a {@link NotRunException}.
     *
     * @param script submitted from its own directory
     * @param output where both streams go, relative to that directory
     */
    String submit(String name, Path script, String output) throws BatchException;

    /** By id. One that the server has clearly forgotten is ENDED, and one that it is silent about is left out. */
    Map<String, BatchJob> status(Set<String> ids) throws BatchException;

    /** This account's jobs of that name. Empty only if the server clearly has none. */
    List<BatchJob> named(String name) throws BatchException;

    /** Throws if the command fails, which some do for a job that has ended. */
    void delete(String id) throws BatchException;

    /** The cores of these jobs count as free. */
    NodeCores cores(String node, Set<String> exceptIds) throws BatchException;

    /**
     * Finds jobs by id, or by name where a submission was cut short before it gave one.
     *
     * @param idsByName with an empty id where none is known
     * @return one for each name
     */
    default Map<String, BatchJob> find(Map<String, String> idsByName) throws BatchException {
        Set<String> ids = new TreeSet<>(idsByName.values());
        ids.remove("");
        Map<String, BatchJob> byId = ids.isEmpty() ? Map.of() : status(ids);
        Map<String, BatchJob> found = new LinkedHashMap<>();
        for (Map.Entry<String, String> wanted : idsByName.entrySet()) {
            String name = wanted.getKey();
            String id = wanted.getValue();
            try {
                found.put(
                        name,
                        id.isEmpty()
                                ? liveliest(named(name))
                                : byId.getOrDefault(id, new BatchJob(id, name, BatchState.UNKNOWN, "")));
            } catch (BatchException noSearch) {
                // A search that fails must not hide what the server has said of the others.
                if (byId.isEmpty()) {
                    throw noSearch;
                }
                found.put(name, new BatchJob("", name, BatchState.UNKNOWN, String.valueOf(noSearch.getMessage())));
            }
        }
        return found;
    }

    /** Does nothing to a job that has ended. */
    default void cancel(String id) throws BatchException {
        try {
            delete(id);
        } catch (BatchException refusal) {
            BatchJob job = status(Set.of(id)).get(id);
            if (job == null || job.state() != BatchState.ENDED) {
                throw refusal;
            }
        }
    }

    private static BatchJob liveliest(List<BatchJob> jobs) {
        return jobs.stream()
                .min(Comparator.comparing(job -> job.state() == BatchState.ENDED))
                .orElse(BatchJob.forgotten(""));
    }
}
