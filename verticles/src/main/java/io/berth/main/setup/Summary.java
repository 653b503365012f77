package io.berth.main.setup;

import com.google.common.base.Joiner;
import io.berth.api.Text;
import io.berth.api.Units;
import io.berth.api.records.GpuDevice;
import io.berth.api.records.NodeRecord;
import io.berth.config.Home;
import io.berth.config.Membership;
import io.berth.config.NodeLock;
import io.berth.config.PoolSettings;
import io.berth.config.Settings;
import io.berth.config.Sizes;
import io.berth.hardware.Machine;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;

/** What {@code setup} says when it has saved. */
final class Summary {
    private Summary() {}

    static String of(Settings settings, Path file) {
        Membership membership = settings.membership();
        return "Saved:    " + file + "\n"
                + "Node:     " + settings.nodeName() + ", role " + membership.role() + ", on "
                + membership.bindAddress() + "\n"
                + "Masters:  " + Joiner.on(", ").join(membership.masters()) + "\n"
                + settings.pools().stream().map(Summary::pool).collect(Collectors.joining())
                + (membership.role().isWorker()
                        ? hardware(Machine.detect(settings).sample())
                        : "");
    }

    static String nextStep(Settings settings, Home home, boolean invited) {
        if (NodeLock.isHeld(home)) {
            return "the running node keeps its old settings until `berth stop` and `berth start`";
        }
        if (invited) {
            return "now run `berth start`, or `berth start --detach`";
        }
        if (!settings.membership().role().isMaster()) {
            return Files.exists(home.keys())
                    ? "now run `berth start`"
                    : "a worker also needs a certificate: run `berth nodes invite` on a master, and `berth setup --join` here";
        }
        return "now run `berth start`, and `berth nodes invite` for the line that lets each other machine join";
    }

    private static String pool(PoolSettings pool) {
        return "Pool:     " + pool.name() + ", " + pool.kind() + ", up to " + Text.count(pool.maxWorkers(), "worker")
                + "\n";
    }

    private static String hardware(Machine.Snapshot machine) {
        NodeRecord node = machine.node();
        StringBuilder text = new StringBuilder("Hardware: " + Text.count(Units.cpus(node.getCpuMillis()), "CPU") + ", "
                + Sizes.formatMebibytes(node.getMemoryMb()) + " of memory, " + Text.count(node.getGpusCount(), "GPU")
                + "\n");
        for (GpuDevice gpu : node.getGpusList()) {
            text.append("          GPU ")
                    .append(gpu.getIndex())
                    .append(": ")
                    .append(gpu.getModel())
                    .append(gpu.hasMemoryMb() ? ", " + Sizes.formatMebibytes(gpu.getMemoryMb()) : "")
                    .append('\n');
        }
        String problem = machine.sample().getGpuProblem();
        return problem.isEmpty() ? text.toString() : text + "          " + problem + "\n";
    }
}
