package io.berth.hardware;

import io.berth.api.Text;
import io.berth.hardware.ProbeResult.Status;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The probes that can find the same cards, best first. They run on a thread of their own, so that a driver which hangs
 * holds up no other vendor, and never two at a time. Used by one thread at a time.
 */
final class GpuSource {
    private static final Logger LOG = LoggerFactory.getLogger(GpuSource.class);

    /** It never has more threads than there are sources. */
    private static final Executor THREADS = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "berth-probe");
        thread.setDaemon(true);
        return thread;
    });

    /**
     * @param probe the one that gave the reading
     * @param reading empty if the cards could not be read
     * @param results of the probes that were considered
     */
    record Outcome(String probe, Optional<Reading> reading, List<ProbeResult> results) {
        static Outcome failed(String probe, String clause) {
            return new Outcome(probe, Optional.empty(), List.of(new ProbeResult(probe, Status.FAILED, clause)));
        }

        /** Why cards are missing from it through no fault of their own, if they may be. */
        Optional<String> gap() {
            if (reading.isPresent()) {
                return reading.map(Reading::gap).filter(gap -> !gap.isEmpty()).map(gap -> probe + " " + gap);
            }
            return results.stream()
                    .filter(result -> result.status() == Status.FAILED)
                    .map(ProbeResult::clause)
                    .findFirst();
        }
    }

    private final List<GpuProbe> probes;
    private volatile GpuProbe running;
    /** The first to find cards is kept, since another might give them other ids. */
    private volatile @Nullable GpuProbe chosen;

    private volatile boolean hasGivenAddresses;

    private @Nullable FutureTask<Outcome> pending;
    private @Nullable Outcome last;

    GpuSource(GpuProbe... probes) {
        this.probes = List.of(probes);
        this.running = probes[0];
    }

    /** Starts a reading, unless the last has yet to be collected. */
    void begin() {
        if (pending == null) {
            pending = new FutureTask<>(this::read);
            THREADS.execute(pending);
        }
    }

    /**
     * Waits for the reading, until {@code patience} after {@code beganNanos}. While the source is failing it is hardly
     * waited for: its reading goes on, and a later call collects it.
     */
    Outcome collect(long beganNanos, Duration patience) {
        Optional<Outcome> failure =
                Optional.ofNullable(last).filter(outcome -> outcome.reading().isEmpty());
        Duration wait = failure.isPresent() ? patience.dividedBy(30) : patience;
        Outcome outcome = await(beganNanos + wait.toNanos())
                .or(() -> failure)
                .orElseGet(() -> Outcome.failed(running.name(), ToolRunner.silence(patience)));
        if (!outcome.gap().equals(last == null ? Optional.empty() : last.gap())) {
            outcome.gap()
                    .ifPresentOrElse(
                            gap -> LOG.warn("Cannot read the GPUs: {}", gap),
                            () -> LOG.info("{} answers again", running.name()));
        }
        last = outcome;
        return outcome;
    }

    private Optional<Outcome> await(long deadlineNanos) {
        try {
            Outcome outcome =
                    Objects.requireNonNull(pending).get(deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
            pending = null;
            return Optional.of(outcome);
        } catch (ExecutionException e) {
            pending = null;
            LOG.debug("A probe threw", e);
            return Optional.of(Outcome.failed(running.name(), "could not be understood: " + e.getCause()));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Optional.empty();
        } catch (TimeoutException e) {
            return Optional.empty();
        }
    }

    private Outcome read() {
        List<ProbeResult> results = new ArrayList<>();
        boolean failed = false;
        for (GpuProbe probe : chosen == null ? probes : List.of(chosen)) {
            if (failed && !probe.isSubstitute()) {
                break;
            }
            running = probe;
            Optional<String> absence = probe.absence();
            if (absence.isPresent()) {
                // A tool vanishes for a while when its driver is upgraded.
                failed |= chosen != null;
                results.add(
                        new ProbeResult(probe.name(), chosen == null ? Status.ABSENT : Status.FAILED, absence.get()));
                continue;
            }
            try {
                Reading reading = probe.read();
                Reading.requireFew(reading.cards().size());
                requireAddresses(reading);
                results.add(resultOf(probe, reading));
                if (!reading.cards().isEmpty()) {
                    chosen = probe;
                    return new Outcome(probe.name(), Optional.of(reading), results);
                }
            } catch (ProbeException e) {
                failed = true;
                results.add(new ProbeResult(probe.name(), Status.FAILED, e.clause()));
            }
        }
        return new Outcome(running.name(), failed ? Optional.empty() : Optional.of(Reading.NONE), results);
    }

    /** A card that was known by its address would pass for a new one without it, and be granted a second time. */
    private void requireAddresses(Reading reading) throws ProbeException {
        boolean anyLacksOne =
                reading.cards().stream().anyMatch(card -> card.address().isEmpty());
        if (anyLacksOne && hasGivenAddresses) {
            throw new ProbeException("gave no PCI address for one of its GPUs");
        }
        hasGivenAddresses |= !anyLacksOne && !reading.cards().isEmpty();
    }

    private static ProbeResult resultOf(GpuProbe probe, Reading reading) {
        if (!reading.gap().isEmpty()) {
            return new ProbeResult(probe.name(), Status.FAILED, reading.gap());
        }
        return reading.cards().isEmpty()
                ? new ProbeResult(probe.name(), Status.NONE, "lists no GPU")
                : new ProbeResult(
                        probe.name(),
                        Status.FOUND,
                        "lists " + Text.count(reading.cards().size(), "GPU"));
    }
}
