package io.berth.scheduling.pools;

import io.berth.api.v1.Pilot;
import io.berth.api.v1.Pool;
import io.berth.api.v1.PoolState;
import io.berth.config.Durations;
import io.berth.scheduling.explain.Misfit;
import io.berth.scheduling.placement.Node;
import io.berth.scheduling.queue.Line;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** What a pool is doing for a waiting job, or why it can do nothing. */
public final class PoolWords {
    private static final Duration RECENT = Duration.ofHours(1);

    private PoolWords() {}

    /** Such as "a pilot of the pool hpc (batch job 12 is waiting)". */
    public static String awaited(KnownPool pool, Line line) {
        return "a pilot of the pool " + pool.name() + " (" + progress(pool, line) + ")";
    }

    /** The batch system's own words, while they hold the pool up or are recent: between its tries a failing pool is active. */
    public static Optional<String> failure(KnownPool pool, long now) {
        Pool view = pool.view();
        boolean recent = now - view.getLastErrorTime().getSeconds() * 1000 < RECENT.toMillis();
        return view.getLastError().isEmpty() || (pool.state() == PoolState.ACTIVE && !recent)
                ? Optional.empty()
                : Optional.of("the last error of the pool " + pool.name() + ": "
                        + view.getLastError().replaceAll("\\s+", " "));
    }

    /** For a pool that does not match the line. */
    public static String misfit(KnownPool pool, Line line) {
        String name = "the pool " + pool.name();
        List<Node> meeting =
                pool.templates().stream().filter(line::meetsRequirement).toList();
        if (pool.maxWorkers() == 0) {
            return name + " has max_workers 0";
        }
        if (meeting.isEmpty()) {
            return name + " does not meet its requirement";
        }
        Node template = meeting.get(0);
        if (!template.serves(line.shape().owner(), line.shape().byAdmin())) {
            return name + " does not have " + line.shape().owner() + " among its users";
        }
        if (!template.lastsFor(line.shape().walltimeMs())) {
            return name + " takes a walltime of at most "
                    + Durations.format(Duration.ofSeconds(template.sample().getSecondsLeft()));
        }
        return name + " is too small: the job " + Misfit.tooLarge(line.shape().needs(), meeting, "a pilot");
    }

    private static String progress(KnownPool pool, Line line) {
        Pool view = pool.view();
        List<Pilot> coming = pool.pilots().stream()
                .filter(pilot -> pilot.getStage() != Pilot.Stage.JOINED)
                .toList();
        if (view.getState() != PoolState.ACTIVE) {
            return (view.getState() == PoolState.PAUSED ? "it is paused: " : "") + view.getReason();
        }
        Optional<String> futility = pool.futilePilots().describe(line.shape());
        if (coming.isEmpty() && futility.isPresent()) {
            return futility.get();
        }
        if (coming.isEmpty()) {
            return pool.room() > 0
                    ? view.getPilotsCount() + " of at most " + pool.maxWorkers() + " so far"
                    : "it has " + view.getPilotsCount() + ", which is its max_workers";
        }
        Pilot first = coming.get(0);
        String stage = switch (first.getStage()) {
            case WAITING -> " is waiting in " + view.getKind() + " as job " + first.getBatchId();
            case STARTING -> " is starting";
            default -> " is being submitted";
        };
        return first.getName()
                + stage
                + (coming.size() > 1 ? ", with " + (coming.size() - 1) + " more on the way" : "");
    }
}
