package io.berth.batch;

import io.berth.config.BatchKind;
import io.berth.config.Shadow;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A queue in memory, whose jobs wait until the test says otherwise. Ids count from 1. */
class FakeBatchSystem implements BatchSystem {
    static final Shadow SHADOW = new Shadow(BatchKind.TORQUE, FakeCommands.NO_SITE, "n1", Duration.ofSeconds(1));

    final Map<String, BatchJob> jobs = new ConcurrentHashMap<>();
    boolean reachable = true;
    String lastName = "";

    void set(String id, BatchState state) {
        jobs.put(id, new BatchJob(id, jobs.get(id).name(), state, ""));
    }

    String accept(String name) {
        String id = Integer.toString(jobs.size() + 1);
        jobs.put(id, new BatchJob(id, name, BatchState.WAITING, "Resources"));
        return id;
    }

    List<String> live() {
        return jobs.values().stream()
                .filter(job -> job.state() != BatchState.ENDED)
                .map(BatchJob::id)
                .sorted()
                .toList();
    }

    @Override
    public String directives(BatchRequest request) {
        return "";
    }

    @Override
    public String submit(String name, Path script, String output) throws BatchException {
        lastName = name;
        connect();
        return accept(name);
    }

    @Override
    public Map<String, BatchJob> status(Set<String> ids) throws BatchException {
        connect();
        return jobs;
    }

    @Override
    public List<BatchJob> named(String name) throws BatchException {
        connect();
        return jobs.values().stream().filter(job -> job.name().equals(name)).toList();
    }

    @Override
    public void delete(String id) throws BatchException {
        connect();
        set(id, BatchState.ENDED);
    }

    /** Of eight, each live job has two. */
    @Override
    public NodeCores cores(String node, Set<String> exceptIds) throws BatchException {
        connect();
        return new NodeCores(
                8,
                2 * (int) live().stream().filter(id -> !exceptIds.contains(id)).count());
    }

    private void connect() throws BatchException {
        if (!reachable) {
            throw new BatchException("cannot connect to server");
        }
    }
}
