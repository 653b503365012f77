package io.berth.cli.output;

import com.google.protobuf.Timestamp;
import io.berth.api.v1.Pilot;
import io.berth.api.v1.Pool;
import io.berth.api.v1.PoolState;
import io.berth.config.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Pools for people to read: a table of them, one of their pilots, and then each one's last error. */
public final class PoolText {
    private record PoolPilot(String pool, Pilot pilot) {}

    private PoolText() {}

    public static void print(Terminal terminal, List<Pool> pools) {
        poolTable(terminal).print(pools);
        List<PoolPilot> pilots = pools.stream()
                .flatMap(pool -> pool.getPilotsList().stream().map(pilot -> new PoolPilot(pool.getName(), pilot)))
                .toList();
        if (!pilots.isEmpty()) {
            terminal.print("");
            pilotTable(terminal).print(pilots);
        }
        pools.stream()
                .filter(pool -> !pool.getLastError().isBlank())
                .forEach(pool -> terminal.print("\n" + lastError(pool)));
    }

    private static Table<Pool> poolTable(Terminal terminal) {
        return new Table<Pool>(terminal)
                .column("NAME", Pool::getName)
                .column("STATE", pool -> pool.getState().name(), pool -> color(pool.getState()))
                .column("KIND", Pool::getKind)
                .column("NODE", Pool::getNode)
                .column("PILOTS", pool -> pool.getPilotsCount() + "/" + pool.getMaxWorkers())
                .column("CPUS", pool -> pool.getCpus() == 0 ? "" : NodeText.rounded(pool.getCpus()))
                .column("MEMORY", pool -> pool.getMemoryMb() == 0 ? "" : NodeText.gibibytes(pool.getMemoryMb()))
                .column("GPUS", pool -> pool.getGpus() == 0 ? "" : Integer.toString(pool.getGpus()))
                .column("WALLTIME", PoolText::walltime)
                .column("REASON", Pool::getReason);
    }

    private static Table<PoolPilot> pilotTable(Terminal terminal) {
        return new Table<PoolPilot>(terminal)
                .column("PILOT", row -> row.pilot().getName())
                .column(
                        "STAGE",
                        row -> row.pilot().getStage().name(),
                        row -> color(row.pilot().getStage()))
                .column("POOL", PoolPilot::pool)
                .column("BATCH_ID", row -> row.pilot().getBatchId())
                .column(
                        "AGE",
                        row -> row.pilot().hasSubmitTime() ? since(row.pilot().getSubmitTime()) : "");
    }

    /** Indented, so that no line of the batch system's can pass for a row. */
    private static String lastError(Pool pool) {
        String when = pool.hasLastErrorTime() ? ", " + since(pool.getLastErrorTime()) + " ago" : "";
        return "Last error of " + Printable.line(pool.getName()) + when + ":\n"
                + Printable.lines(pool.getLastError().strip()).indent(2).stripTrailing();
    }

    private static String walltime(Pool pool) {
        return pool.getWalltimeSeconds() == 0 ? "" : Durations.format(Duration.ofSeconds(pool.getWalltimeSeconds()));
    }

    private static String since(Timestamp time) {
        return Times.between(Times.instant(time), Instant.now());
    }

    private static Color color(PoolState state) {
        return switch (state) {
            case ACTIVE -> Color.GREEN;
            case BACKING_OFF -> Color.YELLOW;
            default -> Color.RED;
        };
    }

    private static Color color(Pilot.Stage stage) {
        return switch (stage) {
            case JOINED -> Color.GREEN;
            case LEAVING -> Color.NONE;
            default -> Color.YELLOW;
        };
    }
}
