package io.berth.batch;

import io.berth.config.Shadow;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Gives the batch system as each account sees it, and remembers those that were used lately. Used by one thread. */
final class SystemsByAccount implements PlaceholderKeeper.Systems {
    /** Then accounts are looked up afresh, so that a changed or removed one is noticed. */
    private static final Duration MEMORY = Duration.ofMinutes(1);

    private final Shadow shadow;
    private final ShadowJobs.Accounts accounts;
    private final Map<String, String> environment;
    private final Map<String, BatchSystem> known = new HashMap<>();
    private long knownSince = System.nanoTime();

    SystemsByAccount(Shadow shadow, ShadowJobs.Accounts accounts, Map<String, String> environment) {
        this.shadow = shadow;
        this.accounts = accounts;
        this.environment = environment;
    }

    @Override
    public BatchSystem as(String account) throws BatchException {
        if (System.nanoTime() - knownSince > MEMORY.toNanos()) {
            known.clear();
            knownSince = System.nanoTime();
        }
        BatchSystem system = known.get(account);
        if (system == null) {
            system = BatchSystem.of(shadow.kind(), shadow.site(), account, runnerFor(account));
            known.put(account, system);
        }
        return system;
    }

    private CommandRunner runnerFor(String account) throws BatchException {
        try {
            List<String> prefix = accounts.commandPrefix(account);
            return prefix.isEmpty()
                    ? ChildProcesses.asThisAccount(environment)
                    : ChildProcesses.asAnotherAccount(prefix, environment);
        } catch (IOException e) {
            throw new BatchException(String.valueOf(e.getMessage()), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new BatchException("looking up " + account + " was interrupted", e);
        }
    }
}
