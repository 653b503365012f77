package io.berth.cluster;

import com.google.common.collect.Comparators;
import io.berth.config.HostPort;
import io.berth.config.Role;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Looks for the masters that are missing from the view, on a thread of its own, with a back-off from 1 s. Hazelcast's
 * own search has a fixed period, and spends seconds on each address that is down.
 */
final class Rejoiner implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Rejoiner.class);
    private static final Duration FIRST_PAUSE = Duration.ofSeconds(1);
    private static final Duration WORKERS_LONGEST_PAUSE = Duration.ofSeconds(30);

    /** There are few masters, and a majority may be waiting for this one. */
    private static final Duration MASTERS_LONGEST_PAUSE = Duration.ofSeconds(4);

    private final Roster roster;
    private final List<HostPort> masters;
    private final MasterProbe probe;
    private final Runnable merge;
    private final Semaphore viewChanges = new Semaphore(0);
    private final Thread thread = new Thread(this::run, "berth-rejoin");

    Rejoiner(Roster roster, List<HostPort> masters, MasterProbe probe, Runnable merge) {
        this.roster = roster;
        this.masters = masters;
        this.probe = probe;
        this.merge = merge;
    }

    static Duration nextPause(Duration last, Role role) {
        return Comparators.min(last.multipliedBy(2), role.isMaster() ? MASTERS_LONGEST_PAUSE : WORKERS_LONGEST_PAUSE);
    }

    void start() {
        roster.onChange(viewChanges::release);
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() {
        thread.interrupt();
    }

    private void run() {
        Duration pause = FIRST_PAUSE;
        try {
            while (true) {
                if (roster.view().emptySeats().isEmpty()) {
                    viewChanges.acquire();
                    viewChanges.drainPermits();
                    pause = FIRST_PAUSE;
                } else {
                    Thread.sleep(pause.toMillis());
                    pause = search()
                            ? FIRST_PAUSE
                            : nextPause(pause, roster.view().self().role());
                }
            }
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        }
    }

    /** Returns whether a missing master answered. */
    private boolean search() {
        boolean found = false;
        for (HostPort master : masters) {
            if (roster.view().masterIn(master.toString()).isEmpty()) {
                MasterProbe.Finding finding = probe.knock(master);
                found |= finding == MasterProbe.Finding.ANSWERS;
                if (roster.noteTrouble(master.toString(), finding.clause)) {
                    LOG.info("The master at {} {}", master, finding.clause);
                }
            }
        }
        try {
            if (found) {
                merge.run();
            }
        } catch (RuntimeException failure) {
            LOG.warn("Could not rejoin the cluster yet: {}", failure.toString());
        }
        return found;
    }
}
