package io.berth.runner.accounts;

import io.berth.api.Exits;
import io.berth.api.records.Exit;
import io.berth.runner.linux.Linux;
import io.berth.runner.wire.Owner;
import io.berth.runner.wire.ProcessSpec;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** The account that the daemon runs as, and whose jobs it will therefore run. */
public record NodeAccount(String name, boolean root, boolean trustsAllUsers) {
    /** In a container the account may have a number and no name. */
    public static NodeAccount ofThisProcess(boolean trustsAllUsers) {
        String name = System.getProperty("user.name", "?");
        if (!canChangeAccounts()) {
            return new NodeAccount(name, false, trustsAllUsers);
        }
        int uid = Linux.uid();
        return new NodeAccount(
                name.equals("?") ? "uid" + Integer.toUnsignedString(uid) : name, uid == 0, trustsAllUsers);
    }

    /** Elsewhere even root runs every job as itself, and so takes only admins' jobs. */
    static boolean canChangeAccounts() {
        return System.getProperty("os.name").equals("Linux");
    }

    /** The account that would run the attempt, or nothing if the node refuses it. */
    public Optional<String> runnerOf(ProcessSpec spec) {
        String owner = spec.getOwner().getAccount();
        return objection(spec).isPresent() ? Optional.empty() : Optional.of(runsJobsOf(owner) ? name : owner);
    }

    /** The words that make the command after them run as that owner's jobs do. It blocks, to look the account up. */
    public List<String> commandPrefix(String owner) throws IOException, InterruptedException {
        return runsJobsOf(owner) ? List.of() : AccountLookup.SYSTEM.find(owner).commandPrefix();
    }

    boolean runsJobsOf(String owner) {
        return !root || owner.equals(name);
    }

    /** What can be told without looking the owner up. */
    Optional<Exit> objection(ProcessSpec spec) {
        Owner owner = spec.getOwner();
        if (owner.getAdmin()) {
            return Optional.empty();
        }
        if (spec.hasHere()) {
            return Optional.of(
                    Exits.withoutStatus(Exit.Kind.START_FAILED, "only an admin may use --here; leave it out"));
        }
        boolean own = owner.getAccount().equals(name);
        if (own && (root || name.equals("root"))) {
            return Optional.of(rootIsForAdmins(name));
        }
        if (!root && !own && !trustsAllUsers) {
            return Optional.of(Exits.unsuitable(
                    "the node runs as " + name + " and cannot change accounts, so it takes only" + " admins' jobs; "
                            + (canChangeAccounts() ? "run it as root, or " : "") + "set trust_all_users there"));
        }
        return Optional.empty();
    }

    static Exit rootIsForAdmins(String owner) {
        return Exits.unsuitable("the account " + owner
                + " has uid 0, and only an admin's job runs as root; submit as an admin or as another user");
    }
}
