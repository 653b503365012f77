package io.berth.batch;

import io.berth.config.BatchKind;
import io.berth.config.Shadow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Brings the batch system into line with a set of placeholders, one pass at a time: it submits the new, removes the
 * released, and replaces one that has ended while its attempt runs. Passes are made by one thread.
 */
final class PlaceholderKeeper {
    private static final Logger LOG = LoggerFactory.getLogger(PlaceholderKeeper.class);

    /** For the job to be stopped in, after its own limit. */
    private static final Duration EXTRA_TIME = Duration.ofMinutes(5);

    /** Where Slurm counts memory, a job that names no amount may be given all of it. */
    private static final long SLURM_MEMORY_MB = 64;

    /** A busy server may accept a submission well after its client has given up. This is about two minutes. */
    static final int SWEEPS_OF_DOUBT = 24;

    interface Systems {
        /** The batch system as that account sees it. */
        BatchSystem as(String account) throws BatchException;
    }

    private final Shadow shadow;
    private final Systems systems;
    private final PlaceholderFiles files;
    private final Queue<Placeholder> placeholders = new ConcurrentLinkedQueue<>();
    private final Set<String> troubles = new HashSet<>();
    private Set<String> lastTroubles = Set.of();
    private long sweeps;

    PlaceholderKeeper(Shadow shadow, Systems systems, PlaceholderFiles files) throws IOException {
        this.shadow = shadow;
        this.systems = systems;
        this.files = files;
        placeholders.addAll(files.readAll());
    }

    /** Any thread may read it and add to it. */
    Queue<Placeholder> placeholders() {
        return placeholders;
    }

    /** Does what someone waits for. */
    void hurry() {
        for (Placeholder placeholder : placeholders) {
            if (placeholder.released && !placeholder.cancelled) {
                remove(placeholder);
            } else if (placeholder.isAwaited() && !placeholder.submitted) {
                submit(placeholder);
            }
        }
        look(Placeholder::isAwaited);
    }

    /** Checks on all. What failed is tried again at this pace and no faster. */
    void sweep() {
        lastTroubles = Set.copyOf(troubles);
        troubles.clear();
        sweeps++;
        look(placeholder -> placeholder.lastSearch <= sweeps);
        for (Placeholder placeholder : placeholders) {
            if (placeholder.released) {
                remove(placeholder);
            } else if (placeholder.wanted && !placeholder.submitted) {
                submit(placeholder);
            }
        }
    }

    /** Empty if the batch system cannot say. The placeholders' cores count as free. */
    Optional<NodeCores> count(String account) {
        Set<String> ids = placeholders.stream()
                .map(placeholder -> placeholder.id)
                .filter(id -> !id.isEmpty())
                .collect(Collectors.toSet());
        try {
            return Optional.of(systems.as(account).cores(shadow.node(), ids));
        } catch (BatchException e) {
            warn("The cores in use on " + shadow.node() + " cannot be counted", e);
            return Optional.empty();
        }
    }

    private void submit(Placeholder placeholder) {
        try {
            BatchSystem system = systems.as(placeholder.need.account());
            placeholder.id = "";
            placeholder.lastSearch = 0;
            files.write(placeholder);
            placeholder.submitted = true;
            placeholder.remark = "its submission has not been answered";
            placeholder.id = submitScript(system, placeholder);
            placeholder.remark = "";
            files.write(placeholder);
        } catch (BatchException e) {
            placeholder.submitted &= !(e instanceof NotRunException);
            placeholder.giveUp("its placeholder could not be submitted to " + shadow.kind() + ": " + e.getMessage());
            warn("A placeholder could not be submitted", e);
        }
    }

    /** The file holds no secret, and the account that submits it has to read it. */
    private String submitScript(BatchSystem system, Placeholder placeholder) throws BatchException {
        try {
            Path script = Files.createTempFile("berth-shadow-", ".sh");
            try {
                Files.writeString(
                        script,
                        "#!/bin/sh\n" + system.directives(request(placeholder.need)) + "exec sleep 2000000000\n");
                script.toFile().setReadable(true, false);
                return system.submit(placeholder.name, script, "/dev/null");
            } finally {
                Files.deleteIfExists(script);
            }
        } catch (IOException e) {
            throw new BatchException("its script cannot be written: " + e, e);
        }
    }

    private BatchRequest request(Bookings.Need need) {
        return new BatchRequest(
                need.cpus(),
                shadow.kind() == BatchKind.SLURM ? OptionalLong.of(SLURM_MEMORY_MB) : OptionalLong.empty(),
                0,
                need.walltime().isZero() ? Duration.ZERO : need.walltime().plus(EXTRA_TIME),
                shadow.node());
    }

    /** It is forgotten only once it is seen to have ended, since until then it holds cores that are not a stranger's. */
    private void remove(Placeholder placeholder) {
        placeholder.cancelled = true;
        if (!placeholder.submitted) {
            forget(placeholder);
        } else if (!placeholder.id.isEmpty()) {
            try {
                systems.as(placeholder.need.account()).cancel(placeholder.id);
            } catch (BatchException e) {
                warn("The " + placeholder.title() + " could not be removed", e);
            }
        }
    }

    /** As each owner, because a server may hide one account's jobs from another. */
    private void look(Predicate<Placeholder> which) {
        placeholders.stream()
                .filter(placeholder -> placeholder.submitted && which.test(placeholder))
                .collect(Collectors.groupingBy(placeholder -> placeholder.need.account()))
                .forEach(this::lookAs);
    }

    private void lookAs(String account, List<Placeholder> owned) {
        try {
            Map<String, BatchJob> jobs = systems.as(account)
                    .find(owned.stream().collect(Collectors.toMap(each -> each.name, each -> each.id)));
            owned.forEach(placeholder -> onSeen(placeholder, Objects.requireNonNull(jobs.get(placeholder.name))));
        } catch (BatchException e) {
            owned.forEach(placeholder -> placeholder.remark = String.valueOf(e.getMessage()));
            warn("The placeholders of " + account + " cannot be checked", e);
        }
    }

    private void onSeen(Placeholder placeholder, BatchJob job) {
        if (placeholder.id.isEmpty() && job.state() == BatchState.ENDED && placeholder.lastSearch == 0) {
            placeholder.lastSearch = sweeps + SWEEPS_OF_DOUBT;
            return;
        }
        placeholder.id = job.id();
        placeholder.remark = Excerpts.line(job.remark());
        if (job.state() == BatchState.RUNNING) {
            placeholder.started.complete(null);
        } else if (job.state() == BatchState.ENDED) {
            placeholder.submitted = false;
            placeholder.giveUp("its " + placeholder.title() + " in " + shadow.kind() + " ended before it held any cores"
                    + (placeholder.remark.isEmpty() ? "" : " (" + placeholder.remark + ")"));
            if (placeholder.released) {
                forget(placeholder);
            } else if (placeholder.wanted && !job.id().isEmpty()) {
                LOG.warn(
                        "The {} has ended while job {} runs, and is replaced",
                        placeholder.title(),
                        placeholder.need.attempt().getJob());
            }
        }
    }

    private void forget(Placeholder placeholder) {
        files.delete(placeholder);
        placeholders.remove(placeholder);
    }

    /** A trouble that lasts is logged once. */
    private void warn(String what, BatchException why) {
        String trouble = what + ": " + why.getMessage();
        if (troubles.add(trouble) && !lastTroubles.contains(trouble)) {
            LOG.warn("{}", trouble);
        }
    }
}
