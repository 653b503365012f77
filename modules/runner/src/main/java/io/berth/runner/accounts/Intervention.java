package io.berth.runner.accounts;

import io.berth.api.records.AttemptId;
import io.berth.runner.linux.MarkedProcesses;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Root doing the work of a user's supervisor that does not: it enforces cancels and walltimes, and ends an attempt once
 * it has seen for itself that no process is left. It belongs to the account's watching thread.
 */
final class Intervention {
    private final AccountsDirectory directory;
    private final String account;
    private final UserCgroup cgroup;
    private final Set<AttemptId> terminated = new HashSet<>();
    private Map<AttemptId, MarkedProcesses> followed = Map.of();

    enum Action {
        WATCH,
        TERMINATE,
        KILL
    }

    /** @param endsIt false while the supervisor answers, since it knows of processes that root cannot find */
    record Order(AttemptId id, String mark, Action action, boolean endsIt) {}

    Intervention(AccountsDirectory directory, String account, UserCgroup cgroup) {
        this.directory = directory;
        this.account = account;
        this.cgroup = cgroup;
    }

    /** An attempt that nobody wants stopped is left to a silent supervisor, whose journal may yet give its status. */
    static List<Order> orders(List<UserAttempt> running, boolean silent, WatchTimes times, long now) {
        List<Order> orders = new ArrayList<>();
        for (UserAttempt attempt : running) {
            long overdue = now - attempt.killTime();
            boolean stopIsDue = overdue >= -attempt.state().getKillGraceMs();
            boolean alone = attempt.isDisowned() || (silent && stopIsDue);
            if (alone || overdue >= times.takeOver().toMillis()) {
                Action action = overdue >= 0 ? Action.KILL : stopIsDue ? Action.TERMINATE : Action.WATCH;
                orders.add(new Order(attempt.id(), attempt.state().getMark(), action, alone));
            }
        }
        return orders;
    }

    /** Returns the attempts that are over. It blocks for as long as /proc does. */
    List<AttemptId> carryOut(List<Order> orders) {
        Map<AttemptId, MarkedProcesses> before = followed;
        followed = new HashMap<>();
        List<AttemptId> over = new ArrayList<>();
        for (Order order : orders) {
            MarkedProcesses processes = before.get(order.id());
            if (processes == null) {
                processes = new MarkedProcesses(order.mark(), uid(), cgroup.ofAttempt(order.id(), order.mark()));
            }
            followed.put(order.id(), processes);
            if (!processes.anyLeft() && order.endsIt()) {
                processes.release();
                over.add(order.id());
            } else if (order.action() == Action.KILL) {
                processes.kill();
            } else if (order.action() == Action.TERMINATE && terminated.add(order.id())) {
                processes.terminate();
            }
        }
        terminated.retainAll(followed.keySet());
        return over;
    }

    /** For the end of a watch. */
    void forget() {
        followed = Map.of();
        terminated.clear();
    }

    private int uid() {
        try {
            return directory.uidOf(account);
        } catch (IOException removed) {
            return -1; // No process has it, so they are watched and not signalled.
        }
    }
}
