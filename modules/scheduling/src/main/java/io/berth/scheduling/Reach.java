package io.berth.scheduling;

import static io.berth.api.Text.count;
import static java.util.stream.Collectors.joining;

import io.berth.scheduling.explain.Misfit;
import io.berth.scheduling.placement.Node;
import io.berth.scheduling.pools.KnownPool;
import io.berth.scheduling.pools.PoolWords;
import io.berth.scheduling.pools.Supply;
import io.berth.scheduling.queue.Line;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Whether any node or pool could ever run a line's jobs, and which pools would. */
record Reach(ClusterState state) {
    private static final int NAMED_POOLS = 3;

    /** Present if the job would not start even if everything were idle. */
    Optional<String> never(Line line) {
        return misfit(line)
                .or(() -> state.accounts().hasCaps(line.user())
                        ? state.accounts()
                                .capsOf(line.user())
                                .neverAllow(line.shape().tasksAtOnce(), smallestGrant(line))
                        : Optional.empty());
    }

    private Optional<String> misfit(Line line) {
        Supply supply = new Supply(state.pools(), line);
        int tasks = line.shape().tasksAtOnce();
        if (supply.pilots() > 0) {
            long capable = supply.pilots()
                    + Misfit.matching(line, state.nodes().all())
                            .filter(node -> !supply.includes(node))
                            .limit(tasks)
                            .count();
            return capable >= tasks
                    ? Optional.empty()
                    : Optional.of("fits too few nodes: needs " + tasks + ", and only " + capable
                            + " could take it, counting " + count(supply.pilots(), "pilot"));
        }
        return Misfit.of(line, state.nodes().all())
                .map(why -> why
                        + state.pools().all().stream()
                                .limit(NAMED_POOLS)
                                .map(pool -> "; " + PoolWords.misfit(pool, line))
                                .collect(joining()));
    }

    /** Those whose next pilot would take the job, the working ones first. */
    List<KnownPool> awaitedPools(Line line) {
        Job job = state.job(line.first().job());
        Predicate<Node> willing = template -> job == null
                || !job.exclusions().lacksDirectory(template)
                || FreshDirectories.areTheLastResort(job, state.nodes());
        return state.pools().all().stream()
                .filter(pool -> pool.templateFor(line).filter(willing).isPresent())
                .sorted(Comparator.comparing(KnownPool::state))
                .limit(NAMED_POOLS)
                .toList();
    }

    /** In millionths of a GPU, for each task. */
    long smallestGrant(Line line) {
        Stream<Node> templates = state.pools().all().stream()
                .flatMap(pool -> pool.templateFor(line).stream()
                        .flatMap(template ->
                                Collections.nCopies(
                                        Math.min(pool.maxWorkers(), line.shape().tasksAtOnce()), template)
                                        .stream()));
        return Prospects.leastGpuMillionths(
                line, Stream.concat(Misfit.capable(line, state.nodes().all()), templates));
    }
}
