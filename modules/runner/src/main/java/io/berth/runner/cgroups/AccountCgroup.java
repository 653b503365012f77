package io.berth.runner.cgroups;

import io.berth.api.records.AttemptId;
import io.berth.api.records.Grant;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * What root delegates to the supervisor of another account, for that one to make its attempts' cgroups in. The weight
 * of the whole stays root's to set, so a user can shift CPU time only among their own jobs. One thread at a time may
 * use it.
 */
public final class AccountCgroup {
    private static final List<String> DELEGATED = List.of(".", Cgroup.PROCESSES, Controllers.HANDED_DOWN);

    private final int uid;
    private final List<Cgroup> cgroups;
    private long weighedMillis;

    /** It makes nothing yet. */
    public AccountCgroup(NodeCgroups node, int uid) {
        this.uid = uid;
        this.cgroups = node.named("uid" + Integer.toUnsignedString(uid));
    }

    /** Does what it can. A supervisor that gets nothing watches its jobs instead. */
    public void delegateTo(int supervisorPid) {
        for (Cgroup cgroup : cgroups) {
            Cgroup leaf = cgroup.child(NodeCgroups.LEAF);
            if (cgroup.make() && leaf.make() && handOver(cgroup)) {
                leaf.add(supervisorPid);
            }
        }
        weighedMillis = 0;
    }

    /** Those that the account's supervisor made for that attempt. Any thread may call it. */
    public AttemptCgroup ofAttempt(AttemptId id, String mark) {
        String ending = "-" + NodeCgroups.nameOf(id, mark);
        return new AttemptCgroup(cgroups.stream()
                .flatMap(cgroup -> cgroup.children().stream())
                .filter(child -> child.name().endsWith(ending))
                .toList());
    }

    /** Gives the account as much weight as its running attempts have together. */
    public void weigh(List<Grant> running) {
        long millis = running.stream()
                .mapToLong(grant -> CpuWeight.countedMillis(grant.getCpuMillis()))
                .sum();
        if (millis > 0 && millis != weighedMillis) {
            weighedMillis = millis;
            cgroups.stream()
                    .filter(cgroup -> cgroup.has(Cgroup.Feature.CPU_WEIGHT))
                    .forEach(cgroup -> CpuWeight.set(cgroup, millis));
        }
    }

    /** For an account with no attempt left. Its supervisor may outlive the daemon by a moment, so it is moved out. */
    public void takeBack() {
        for (Cgroup cgroup : cgroups) {
            Cgroup parent = new Cgroup(cgroup.directory().resolve("..").normalize(), cgroup.features());
            for (int pid : cgroup.child(NodeCgroups.LEAF).ownProcesses()) {
                if (pid != 0 && !parent.child(NodeCgroups.LEAF).add(pid)) {
                    parent.add(pid);
                }
            }
        }
        Cgroup.removeAll(cgroups);
    }

    private boolean handOver(Cgroup cgroup) {
        try {
            for (String name : DELEGATED) {
                Path entry = cgroup.directory().resolve(name);
                if (Files.exists(entry)) {
                    Files.setAttribute(entry, "unix:uid", uid);
                }
            }
            return true;
        } catch (IOException refused) {
            return false;
        }
    }
}
