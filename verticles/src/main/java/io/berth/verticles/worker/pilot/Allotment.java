package io.berth.verticles.worker.pilot;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import io.berth.api.Units;
import io.berth.api.bus.PilotTicket;
import io.berth.api.records.GpuDevice;
import io.berth.api.records.NodeRecord;
import io.berth.config.Durations;
import io.berth.config.Home;
import io.berth.config.PrivateFiles;
import io.berth.config.Settings;
import io.berth.hardware.Capacity;
import io.berth.hardware.Machine;
import io.berth.verticles.worker.RunningWorker;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * What a pilot may offer, and for how long: the least of what its pool asked for and what it was granted. That is
 * written down as the configuration of the pilot's home, so that its worker is like any other.
 */
public final class Allotment {
    private static final Duration LONGEST_MARGIN = Duration.ofSeconds(30);

    /** Here. The copies on the pool's node are kept as that node says. */
    private static final String KEEP_LOGS = "1m";

    private final RunningWorker.Site site;
    private final NodeRecord offer;
    private final Optional<Duration> lifetime;
    private final Stopwatch age = Stopwatch.createStarted();

    private Allotment(RunningWorker.Site site, NodeRecord offer, Optional<Duration> lifetime) {
        this.site = site;
        this.offer = offer;
        this.lifetime = lifetime;
    }

    /** Looks at the hardware, so it blocks. */
    public static Allotment find(PilotTicket ticket, Home home, Path workDirectories, Map<String, String> variables) {
        InheritedVariables batch = new InheritedVariables(ticket.getKind(), variables);
        JsonObject config = config(ticket);
        Machine.Inspection unconfigured = Machine.inspect(write(config, home));
        config.mergeIn(sizes(ticket, batch, unconfigured.capacity()));
        if (ticket.getGpusDeclared()) {
            config.mergeIn(gpus(ticket.getGpusList(), batch, unconfigured.snapshot()));
        }
        Settings settings = write(config, home);
        Machine machine = Machine.detect(settings);
        NodeRecord offer = machine.sample().node();
        // The job script runs the pilot in its own place, so this process is as old as the batch job.
        Instant now = Instant.now();
        Instant began = ProcessHandle.current()
                .info()
                .startInstant()
                .filter(now::isAfter)
                .orElse(now);
        return new Allotment(
                new RunningWorker.Site(home, settings, machine::sample, workDirectories, batch.forJobs()),
                offer,
                timeToLeave(ticket, batch, began).map(time -> Duration.between(now, time)));
    }

    RunningWorker.Site site() {
        return site;
    }

    NodeRecord offer() {
        return offer;
    }

    /** Until it must begin to leave. Negative after that, and empty if there is no limit. */
    Optional<Duration> timeLeft() {
        return lifetime.map(whole -> whole.minus(age.elapsed()));
    }

    /** Early enough for the jobs to be stopped and reported before the batch system steps in. */
    static Optional<Instant> timeToLeave(PilotTicket ticket, InheritedVariables batch, Instant began) {
        Optional<Instant> asked =
                Optional.of(ticket.getWalltimeMs()).filter(ms -> ms > 0).map(began::plusMillis);
        return Stream.concat(asked.stream(), batch.endTime().stream())
                .min(Comparator.naturalOrder())
                .map(end -> end.minus(Comparators.min(
                        LONGEST_MARGIN, Duration.between(began, end).dividedBy(10))));
    }

    private static JsonObject config(PilotTicket ticket) {
        return new JsonObject()
                .put("node_name", ticket.getName())
                .put("labels", new JsonObject(new TreeMap<String, Object>(ticket.getLabelsMap())))
                .put("max_jobs", ticket.getMaxTasks())
                .put("kill_grace", Durations.format(Duration.ofMillis(ticket.getKillGraceMs())))
                .put("keep_logs", KEEP_LOGS)
                // Whose jobs come here is for the pool to say.
                .put("trust_all_users", true);
    }

    /** What was found counts only where something confines the pilot: a pool may declare more than there is, as a node may. */
    static JsonObject sizes(PilotTicket ticket, InheritedVariables batch, Capacity found) {
        LongStream cpuMillis = batch.cpus().isPresent() || found.cpuOrigin().isEmpty()
                ? batch.cpus().stream().map(cpus -> cpus * Units.WHOLE_CPU)
                : LongStream.of(Math.round(found.cpus() * Units.WHOLE_CPU));
        LongStream memoryMb = LongStream.concat(
                batch.memoryMb().stream(),
                found.memoryOrigin().isEmpty() ? LongStream.empty() : LongStream.of(found.memoryMb()));
        JsonObject sizes = new JsonObject();
        least(ticket.hasCpuMillis(), ticket.getCpuMillis(), cpuMillis)
                .ifPresent(millis ->
                        sizes.put("cpus", BigDecimal.valueOf(millis, 3).toPlainString()));
        least(ticket.hasMemoryMb(), ticket.getMemoryMb(), memoryMb)
                .ifPresent(mebibytes -> sizes.put("memory", mebibytes + "M"));
        return sizes;
    }

    /** The settings that narrow what was found, which an inherited mask has narrowed already, to what was asked for. */
    static JsonObject gpus(List<GpuDevice> asked, InheritedVariables batch, Machine.Snapshot found) {
        Optional<List<Integer>> listed = batch.listedGpus();
        // A server's display chip does not count as a tool's word on the cards that were asked for.
        boolean reported = found.node().getGpusCount() > 0
                || found.installedGpus().stream()
                        .anyMatch(gpu -> asked.isEmpty()
                                || gpu.getVendor().equals(asked.get(0).getVendor()));
        if (reported) {
            return allowing(found.node().getGpusList().stream()
                    .map(GpuDevice::getIndex)
                    .filter(index ->
                            listed.map(indices -> indices.contains(index)).orElse(true))
                    .limit(asked.size())
                    .toList());
        }
        if (asked.isEmpty()) {
            return new JsonObject().put("gpus", 0);
        }
        List<Integer> granted = listed.or(batch::maskedGpus)
                .map(List::stream)
                .orElseGet(() -> IntStream.range(0, asked.size()).boxed())
                .limit(asked.size())
                .sorted()
                .toList();
        // A tool that fails is no reason to take the cards on trust. Once it works, a mask will choose among them.
        if (!found.sample().getGpuProblem().isEmpty()) {
            return listed.isEmpty() && batch.masksGpus() ? new JsonObject() : allowing(granted);
        }
        // A card is bound by its place on the machine, so those before it are declared too.
        JsonArray cards = new JsonArray();
        for (int index = 0; index <= Collections.max(granted); index++) {
            cards.add(declaration(asked.get(Math.max(0, granted.indexOf(index)))));
        }
        return allowing(granted).put("gpus", cards);
    }

    private static JsonObject allowing(List<Integer> indices) {
        return new JsonObject().put("gpu_allow", new JsonArray(indices));
    }

    private static JsonObject declaration(GpuDevice gpu) {
        JsonObject card = new JsonObject();
        if (!gpu.getVendor().isEmpty()) {
            card.put("vendor", gpu.getVendor());
        }
        if (!gpu.getModel().isEmpty()) {
            card.put("model", gpu.getModel());
        }
        return gpu.hasMemoryMb() ? card.put("memory", gpu.getMemoryMb() + "M") : card;
    }

    private static OptionalLong least(boolean declared, long asked, LongStream granted) {
        return LongStream.concat(declared ? LongStream.of(asked) : LongStream.empty(), granted)
                .min();
    }

    /** The variables are left out: those that a batch system passes on are the settings of the pool's node. */
    private static Settings write(JsonObject config, Home home) {
        PrivateFiles.writeAtomically(home.configFile(), config.toBuffer().getBytes());
        return Settings.load(home, Optional.empty(), Map.of()).settings();
    }
}
