package io.berth.runner.server;

import io.berth.api.Exits;
import io.berth.api.Ids;
import io.berth.api.records.AttemptId;
import io.berth.api.records.Exit;
import io.berth.api.records.StopCause;
import io.berth.runner.os.Processes;
import io.berth.runner.os.Starts;
import io.berth.runner.os.Uptime;
import io.berth.runner.wire.AttemptState;
import io.berth.runner.wire.Enforce;
import io.berth.runner.wire.HereAnswer;
import io.berth.runner.wire.HereCall;
import io.berth.runner.wire.ProcessSpec;
import io.berth.runner.wire.Report;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Every attempt that has not been forgotten, with one handler for each event. A change is journaled before it is
 * reported. All threads of the supervisor meet at this object's lock; children are reaped only under it, so a child's
 * pid cannot pass to another process while a handler runs.
 */
final class Attempts {
    private static final long FIRST_DAEMON_MILLIS = 5000;
    private static final long JOURNAL_RETRY_MILLIS = 1000;

    private static final long TIDY_AFTER_MILLIS = 1000;

    private final Processes processes;
    private final Journal journal;
    private final String bootId;
    private final String markPrefix = UUID.randomUUID() + "/";

    private final Map<String, Attempt> byId = new LinkedHashMap<>();
    private final Set<Attempt> running = new LinkedHashSet<>();
    private final Map<Integer, Attempt> byFirstPid = new HashMap<>();
    private final EarlyExits earlyExits = new EarlyExits();
    private final DaemonNews daemon = new DaemonNews();

    private long launches;
    private long awaitDaemonUntil;
    private long retryJournalAt;
    private long wakeAt;
    private long tidyAt = Attempt.NEVER;
    private boolean exiting;

    Attempts(String bootId, Processes processes, Journal journal) {
        this.processes = processes;
        this.journal = journal;
        this.bootId = bootId;
    }

    synchronized void recover() throws IOException {
        for (AttemptState state : journal.recover()) {
            Attempt attempt = new Attempt(state);
            if (attempt.hasEnded()) {
                byId.put(Ids.format(attempt.status().getId()), attempt);
                continue;
            }
            add(attempt);
            if (state.getBootId().equals(bootId)) {
                adopt(attempt, state);
                attempt.advance(Uptime.millis());
            } else if (attempt.firstHasEnded()) {
                attempt.end(state.getFirstExit());
            } else {
                attempt.end(Exits.withoutStatus(Exit.Kind.UNKNOWN, "the node rebooted while it ran"));
            }
            commit(attempt, state);
        }
        awaitDaemonUntil = Uptime.millis() + FIRST_DAEMON_MILLIS;
    }

    /** Returns false if the supervisor is about to exit. */
    synchronized boolean connect(Consumer<Report> reports) {
        if (exiting) {
            return false;
        }
        awaitDaemonUntil = 0;
        running.forEach(attempt -> attempt.setDaemonPresent(true));
        daemon.greet(reports, byId.values());

        return true;
    }

    synchronized void enforce(Enforce request, Consumer<String> remarks) {
        processes.useCgroups(request.getCgroups(), remarks);
        daemon.tell(Report.newBuilder().setEnforcement(processes.enforcement()));
    }

    synchronized void disconnect() {
        daemon.onLeft();
        running.forEach(attempt -> attempt.setDaemonPresent(false));
        notifyAll();
    }

    /** If this returns an attempt, the caller must start it and then call {@link #onStartFinished}. */
    synchronized Optional<Attempt> admit(ProcessSpec spec) {
        Attempt known = byId.get(Ids.format(spec.getId()));
        if (known != null) {
            if (known.hasEnded() || known.status().getPid() != 0) {
                daemon.report(known);
            }
            return Optional.empty();
        }
        if (journal.isBehind()) {
            // It may lack the end of the attempt that left a cgroup, and a successor would take the heir's processes
            // for that one's.
            processes.tidy();
        }
        String mark = spec.getMark().isEmpty() ? markPrefix + ++launches : spec.getMark();
        Attempt attempt = Attempt.starting(spec, bootId, mark, processes.cgroupsOf(spec, mark), Uptime.millis());
        add(attempt);
        if (!journal.record(attempt.state())) {
            end(attempt, Exits.withoutStatus(Exit.Kind.NOT_STARTED, journal.lastFailure()));
            return Optional.empty();
        }
        earlyExits.onStartBegun(attempt);
        return Optional.of(attempt);
    }

    synchronized void onStartFinished(Attempt attempt, Processes.Outcome outcome) {
        AttemptState before = attempt.state();
        attempt.setNote(outcome.note());
        if (outcome instanceof Processes.Started started) {
            int pid = started.tree().pid();
            attempt.attach(started.tree());
            journal.record(attempt.state());
            wakeIfNeeded(daemon.reportStartSoon(attempt, Uptime.millis()));
            earlyExits.onStartFinished(attempt, pid).ifPresentOrElse(exit -> onFirstExit(attempt, exit), () -> {
                byFirstPid.put(pid, attempt);
                advance(attempt, attempt.state());
            });
        } else if (outcome instanceof Processes.Held held) {
            earlyExits.onStartFinished(attempt, 0);
            attempt.hold(held.tree(), Optional.of(new Hold.Command(held.argv(), held.environment())));
            attempt.setDaemonPresent(daemon.isPresent());
            advance(attempt, before);
        } else if (outcome instanceof Processes.Failed failed) {
            earlyExits.onStartFinished(attempt, 0);
            end(attempt, failed.exit());
        }
    }

    synchronized void stop(AttemptId id, StopCause cause) {
        Attempt attempt = byId.get(Ids.format(id));
        if (attempt == null) {
            // Remembered like any result, so that a launch which comes late starts nothing.
            attempt = Attempt.neverLaunched(id);
            add(attempt);
            attempt.requestStop(cause);
            end(attempt, Starts.STOPPED_FIRST);
        } else if (!attempt.hasEnded()) {
            AttemptState before = attempt.state();
            attempt.requestStop(cause);
            // Before the signals, so that a successor knows why the processes are gone.
            commit(attempt, before);
            advance(attempt, attempt.state());
        }
    }

    synchronized void stopAll() {
        List.copyOf(running).forEach(attempt -> stop(attempt.status().getId(), StopCause.STOP_SHUTDOWN));
    }

    synchronized void setWalltime(AttemptId id, long walltimeMs) {
        Attempt attempt = byId.get(Ids.format(id));
        if (attempt != null && !attempt.hasEnded()) {
            AttemptState before = attempt.state();
            attempt.setWalltime(walltimeMs, Uptime.millis());
            commit(attempt, before);
            advance(attempt, attempt.state());
        }
    }

    synchronized void claim(HereCall call) {
        answer(call, Attempt::claim);
    }

    synchronized void finish(HereCall call) {
        answer(call, attempt -> attempt.finish(call.getExit(), Uptime.millis()));
    }

    synchronized void forget(AttemptId id) {
        Attempt attempt = byId.get(Ids.format(id));
        if (attempt != null && attempt.hasEnded()) {
            byId.remove(Ids.format(id));
            journal.forget(id);
            wakeIfNeeded(Attempt.NEVER);
        }
    }

    synchronized void reap() {
        boolean orphanEnded = false;
        for (Map.Entry<Integer, Exit> ended : processes.reap().entrySet()) {
            Attempt attempt = byFirstPid.remove(ended.getKey());
            if (attempt != null) {
                onFirstExit(attempt, ended.getValue());
            } else {
                earlyExits.offer(ended.getKey(), ended.getValue());
                orphanEnded = true;
            }
        }
        if (orphanEnded && running.isEmpty()) {
            processes.killStrays();
        } else if (orphanEnded) {
            for (Attempt attempt :
                    running.stream().filter(Attempt::firstHasEnded).toList()) {
                advance(attempt, attempt.state());
            }
        }
    }

    /** Returns once there is no daemon, nothing is running, and every result is in the journal. */
    synchronized void keepDeadlinesUntilIdle() throws InterruptedException {
        while (true) {
            long now = Uptime.millis();
            wakeAt = now < awaitDaemonUntil ? awaitDaemonUntil : Attempt.NEVER;
            for (Attempt attempt : List.copyOf(running)) {
                if (attempt.due() <= now) {
                    advance(attempt, attempt.state());
                }
                wakeAt = Math.min(wakeAt, attempt.due());
            }
            wakeAt = Math.min(wakeAt, daemon.reportStartsDueBy(now));
            if (now >= tidyAt) {
                tidyAt = Attempt.NEVER;
                processes.tidy();
            }
            wakeAt = Math.min(wakeAt, tidyAt);
            if (journal.isBehind() && now >= retryJournalAt) {
                journal.catchUp();
                retryJournalAt = now + JOURNAL_RETRY_MILLIS;
            }
            if (journal.isBehind()) {
                wakeAt = Math.min(wakeAt, retryJournalAt);
            }
            boolean resultsAreSafe = !journal.isBehind() || byId.isEmpty();
            if (!daemon.isPresent() && running.isEmpty() && resultsAreSafe && now >= awaitDaemonUntil) {
                exiting = true;
                processes.tidy();
                return;
            }
            wait(Math.max(1, wakeAt - Uptime.millis()));
        }
    }

    private void adopt(Attempt attempt, AttemptState state) {
        int pid = attempt.status().getPid();
        if (state.hasHold()) {
            attempt.hold(
                    processes.adoptHeld(pid, state.getBirth(), state.getMark(), state.getHold()), Optional.empty());
        } else {
            attempt.adopt(processes.adopt(pid, state.getBirth(), state.getMark(), state.getCgroupsList()));
        }
    }

    private void answer(HereCall call, Function<Attempt, HereAnswer.Builder> handler) {
        Attempt attempt = byId.get(Ids.format(call.getId()));
        HereAnswer.Builder answer = HereAnswer.newBuilder().setNotYet(true);
        if (attempt != null && (attempt.hasEnded() || attempt.status().getPid() != 0)) {
            AttemptState before = attempt.state();
            answer = handler.apply(attempt);
            advance(attempt, before);
        }
        daemon.tell(Report.newBuilder().setAnswer(answer.setCall(call.getCall())));
    }

    private void add(Attempt attempt) {
        byId.put(Ids.format(attempt.status().getId()), attempt);
        running.add(attempt);
    }

    private void onFirstExit(Attempt attempt, Exit exit) {
        AttemptState before = attempt.state();
        attempt.onFirstExit(exit, Uptime.millis());
        advance(attempt, before);
    }

    private void advance(Attempt attempt, AttemptState before) {
        attempt.advance(Uptime.millis());
        commit(attempt, before);
    }

    private void end(Attempt attempt, Exit exit) {
        AttemptState before = attempt.state();
        attempt.end(exit);
        commit(attempt, before);
    }

    /** Journals and reports whatever has changed since {@code before}. */
    private void commit(Attempt attempt, AttemptState before) {
        if (attempt.hasEnded() && running.remove(attempt)) {
            tidyAt = Uptime.millis() + TIDY_AFTER_MILLIS;
            if (running.isEmpty()) {
                processes.killStrays();
            }
        }
        if (!attempt.state().equals(before)) {
            journal.record(attempt.state());
        }
        if (!attempt.status().equals(before.getStatus())) {
            daemon.report(attempt);
        }
        wakeIfNeeded(Math.min(attempt.due(), tidyAt));
    }

    private void wakeIfNeeded(long due) {
        long next = journal.isBehind() ? Math.min(due, retryJournalAt) : due;
        if (next < wakeAt || (!daemon.isPresent() && running.isEmpty())) {
            wakeAt = Math.min(wakeAt, next);
            notifyAll();
        }
    }
}
