package io.berth.main.backup;

import io.berth.api.Text;
import io.berth.config.Membership;
import io.berth.config.Settings;
import java.util.ArrayList;
import java.util.List;

/** What an admin must know, and do, after a restore. */
final class Advice {
    private static final int NAMED_WORKERS = 5;

    private Advice() {}

    static List<String> cautions(Restore.Result result, boolean held) {
        List<String> cautions = new ArrayList<>();
        cautions.add(
                "All that happened after " + result.manifest().time()
                        + " is forgotten: later jobs, cancellations and tokens, and revocations. Revoke those tokens and nodes again.");
        if (!result.manifest().current()) {
            cautions.add("The backup is of one master that could not ask the others, so it may lack earlier jobs too.");
        }
        if (result.contents().waiting() + result.contents().running() > 0) {
            cautions.add(
                    "Jobs that were waiting or running may have finished since. "
                            + (held
                                    ? "They are held: check each, then `berth jobs release` or `berth cancel` it."
                                    : "They will run again, as their retries allow; to decide for each, restore again with --hold."));
        }
        if (result.contents().schedules() > 0) {
            cautions.add("A schedule that has missed its turn submits one job at the start.");
        }
        Settings settings = result.settings().after();
        if (settings.gpus().isPresent()
                || settings.cpus().isPresent()
                || settings.memoryMb().isPresent()
                || settings.shadow().isPresent()
                || !settings.pools().isEmpty()) {
            cautions.add(
                    "The settings declare the old machine's hardware or batch systems. Check that they suit this one.");
        }
        return cautions;
    }

    static List<String> steps(Restore.Result result) {
        Membership before = result.settings().before().membership();
        Membership after = result.settings().after().membership();
        List<String> steps = new ArrayList<>();
        steps.add(
                before.masterCount() > 1
                        ? "Stop every old master that is left, and move berth.db* aside in its home."
                        : "Make sure that the old master is not running.");
        if (after.isLoopbackOnly() && !before.isLoopbackOnly()) {
            steps.add("This node listens on loopback only. Run `berth setup` to let other machines in.");
        }
        steps.add("Run `berth start --detach`.");
        if (!result.otherWorkers().isEmpty() && !after.equals(before)) {
            String address = after.masters().isEmpty()
                    ? "THIS-MACHINE"
                    : after.masters().get(0).toString();
            steps.add("On " + names(result.otherWorkers())
                    + ", run `berth setup --non-interactive --role worker --master-addr " + address
                    + "`, `berth stop --now` and `berth start --detach`. Running jobs go on.");
        } else if (!result.otherWorkers().isEmpty()) {
            steps.add("Check with `berth nodes` that " + names(result.otherWorkers()) + " came back.");
        }
        if (before.masterCount() > 1) {
            steps.add(
                    "This is now the only master. To have several again, list them with `berth setup --master-addr`.");
        }
        return steps;
    }

    private static String names(List<String> workers) {
        int more = workers.size() - NAMED_WORKERS;
        return more > 0
                ? String.join(", ", workers.subList(0, NAMED_WORKERS)) + " and " + Text.count(more, "more worker")
                : String.join(", ", workers);
    }
}
