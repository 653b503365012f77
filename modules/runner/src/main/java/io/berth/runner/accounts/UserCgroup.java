package io.berth.runner.accounts;

import io.berth.api.records.AttemptId;
import io.berth.runner.cgroups.AccountCgroup;
import io.berth.runner.cgroups.AttemptCgroup;
import io.berth.runner.cgroups.NodeCgroups;
import io.berth.runner.link.Connection;
import io.berth.runner.linux.KnownProcess;
import io.berth.runner.wire.Enforce;
import io.berth.runner.wire.Request;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Root's side of one account's cgroups, for as long as it keeps a link to the supervisor. The accounts' lock guards it. */
final class UserCgroup {
    private static final Logger LOG = LoggerFactory.getLogger(UserCgroup.class);

    private final String name;
    private final AccountsDirectory directory;
    private final boolean allowed;
    private volatile @Nullable AccountCgroup delegated;

    UserCgroup(String name, AccountsDirectory directory, boolean allowed) {
        this.name = name;
        this.directory = directory;
        this.allowed = allowed;
    }

    void onWanted() {
        try {
            if (allowed && delegated == null) {
                // The node's own supervisor meets the same obstacles, and its log names them.
                NodeCgroups node = NodeCgroups.prepare(directory.recordsOf(name), remark -> {});
                delegated = new AccountCgroup(node, directory.uidOf(name));
            }
        } catch (IOException e) {
            LOG.warn("The jobs of the account {} get no cgroups: {}", name, e.toString());
        }
    }

    /** Comes before any launch on that connection. */
    void onConnected(Connection connection, Optional<KnownProcess> supervisor) {
        AccountCgroup cgroup = delegated;
        if (cgroup != null) {
            supervisor.filter(KnownProcess::isRunning).ifPresent(process -> cgroup.delegateTo(process.pid()));
        }
        connection.send(Request.newBuilder()
                .setEnforce(Enforce.newBuilder().setCgroups(allowed))
                .build());
    }

    /** It needs no lock. */
    AttemptCgroup ofAttempt(AttemptId id, String mark) {
        AccountCgroup cgroup = delegated;
        return cgroup == null ? AttemptCgroup.none() : cgroup.ofAttempt(id, mark);
    }

    void weigh(List<UserAttempt> running) {
        if (delegated != null) {
            delegated.weigh(
                    running.stream().map(attempt -> attempt.status().getGrant()).toList());
        }
    }

    void onIdle() {
        if (delegated != null) {
            delegated.takeBack();
        }
        delegated = null;
    }
}
