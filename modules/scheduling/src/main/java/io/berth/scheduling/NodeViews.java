package io.berth.scheduling;

import io.berth.api.Units;
import io.berth.api.records.GpuSample;
import io.berth.api.records.NodeRecord;
import io.berth.api.v1.Gpu;
import io.berth.api.v1.NodeState;
import io.berth.scheduling.placement.GpuLedger;
import io.berth.scheduling.placement.Node;
import io.berth.scheduling.placement.NodeLedger;
import java.util.function.LongFunction;

/** A node as the API shows it. */
final class NodeViews {
    private NodeViews() {}

    static io.berth.api.v1.Node.Builder of(Node node, ClusterState state) {
        NodeLedger ledger = node.ledger();
        NodeRecord offer = ledger.offer();
        io.berth.api.v1.Node.Builder view = io.berth.api.v1.Node.newBuilder()
                .setName(node.name())
                .setRole(offer.getRole())
                .setState(node.state())
                .setReason(node.trouble())
                .setAd(node.ad())
                .setEnforcement(offer.getEnforcement())
                .setRunningTasks(ledger.holdings().size())
                .setCpus(Units.cpus(offer.getCpuMillis()))
                .setReservedCpus(Units.cpus(ledger.reservedCpuMillis()))
                .setMemoryMb(offer.getMemoryMb())
                .setReservedMemoryMb((int) ledger.reservedMemoryMb());
        if (node.sample().hasLoadAverage()) {
            view.setLoadAverage(node.sample().getLoadAverage());
        }
        LongFunction<String> userOfJob = id -> {
            Job job = state.job(id);
            return job == null ? "" : job.record().getUser();
        };
        for (GpuLedger card : ledger.gpus()) {
            Gpu held = card.view(userOfJob);
            Gpu.Builder gpu = held.toBuilder();
            // Its last readings would pass for present ones.
            if (view.getState() != NodeState.UNREACHABLE) {
                addMeasures(node.cards().sampleOf(gpu.getId()), gpu);
            }

            node.cards().judge(gpu, held.getHoldersList(), view.getState(), state.now());
            view.addGpus(gpu);
        }
        return view;
    }

    private static void addMeasures(GpuSample sample, Gpu.Builder gpu) {
        if (sample.hasUsedMemoryMb()) {
            gpu.setUsedMemoryMb(sample.getUsedMemoryMb());
        }
        if (sample.hasTemperatureCelsius()) {
            gpu.setTemperatureCelsius(sample.getTemperatureCelsius());
        }
        if (sample.hasUtilizationPercent()) {
            gpu.setUtilizationPercent(sample.getUtilizationPercent());
        }
    }
}
