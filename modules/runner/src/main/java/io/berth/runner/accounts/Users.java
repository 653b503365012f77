package io.berth.runner.accounts;

import io.berth.api.records.AttemptStatus;
import io.berth.runner.os.DaemonThreads;
import io.berth.runner.os.Uptime;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;

/** The other accounts that this node has run jobs as. Callers hold the accounts' lock, and are called back under it. */
final class Users {
    private static final long LOOKUP_LASTS_MILLIS = 30_000;

    private final Path home;
    private final AccountLookup lookup;
    private final WatchTimes times;
    private final boolean cgroups;
    private final Object lock;
    private final Consumer<AttemptStatus> news;
    private final Map<String, UserSupervisor> supervisors = new TreeMap<>();
    private final Map<String, Ready> lookedUp = new HashMap<>();
    private final Map<String, List<Waiter>> waiting = new HashMap<>();

    record Ready(Account account, UserSupervisor supervisor, long until) {}

    private record Waiter(Consumer<Ready> onReady, Consumer<String> onFailure) {}

    Users(
            Path home,
            AccountLookup lookup,
            WatchTimes times,
            boolean cgroups,
            Object lock,
            Consumer<AttemptStatus> news) {
        this.home = home;
        this.lookup = lookup;
        this.times = times;
        this.cgroups = cgroups;
        this.lock = lock;
        this.news = news;
    }

    static long highestJobId(Path home) throws IOException {
        long highest = 0;
        Optional<AccountsDirectory> directory = AccountsDirectory.find(home);
        if (directory.isPresent()) {
            for (String name : directory.get().accounts()) {
                highest = Math.max(
                        highest, UserLedger.highestJobId(directory.get().recordsOf(name)));
            }
        }
        return highest;
    }

    void recover() throws IOException {
        Optional<AccountsDirectory> directory = AccountsDirectory.find(home);
        if (directory.isPresent()) {
            for (String name : directory.get().accounts()) {
                supervisorOf(name, directory.get());
            }
        }
        all().forEach(UserSupervisor::reconnectIfBusy);
    }

    List<UserSupervisor> all() {
        return List.copyOf(supervisors.values());
    }

    Optional<UserSupervisor> find(String name) {
        return Optional.ofNullable(supervisors.get(name));
    }

    /** Looks the account up and makes its directories. A failure is a clause that names the cause and the fix. */
    void prepare(String name, Consumer<Ready> onReady, Consumer<String> onFailure) {
        Ready recent = lookedUp.get(name);
        if (recent != null && Uptime.millis() < recent.until()) {
            onReady.accept(recent);
            return;
        }
        List<Waiter> waiters = waiting.computeIfAbsent(name, first -> new ArrayList<>());
        waiters.add(new Waiter(onReady, onFailure));
        if (waiters.size() == 1) {
            DaemonThreads.named("user-lookup", () -> lookUp(name)).start();
        }
    }

    private void lookUp(String name) {
        Consumer<Waiter> outcome;
        try {
            Ready ready = makeReady(lookup.find(name));
            outcome = waiter -> waiter.onReady().accept(ready);
        } catch (FileSystemException | InterruptedException | RuntimeException e) {
            outcome = waiter -> waiter.onFailure()
                    .accept("the node cannot prepare the account " + name + ": " + e + "; see to that on the node");
        } catch (IOException e) {
            outcome = waiter -> waiter.onFailure().accept(String.valueOf(e.getMessage()));
        }
        synchronized (lock) {
            Optional.ofNullable(waiting.remove(name)).orElseThrow().forEach(outcome);
        }
    }

    private Ready makeReady(Account account) throws IOException {
        AccountsDirectory directory = AccountsDirectory.open(home);
        // Not under the lock: the user may have mounted something that hangs on that directory.
        directory.prepareFor(account);
        synchronized (lock) {
            Ready ready =
                    new Ready(account, supervisorOf(account.name(), directory), Uptime.millis() + LOOKUP_LASTS_MILLIS);
            lookedUp.put(account.name(), ready);
            return ready;
        }
    }

    private UserSupervisor supervisorOf(String name, AccountsDirectory directory) throws IOException {
        UserSupervisor supervisor = supervisors.get(name);
        if (supervisor == null) {
            supervisor = new UserSupervisor(name, directory, lookup, times, cgroups, lock, news);
            supervisors.put(name, supervisor);
        }
        return supervisor;
    }
}
