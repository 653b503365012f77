package io.berth.scheduling;

import io.berth.api.Ids;
import io.berth.api.Units;
import io.berth.api.records.AttemptId;
import io.berth.api.records.GpuDevice;
import io.berth.api.records.GpuSample;
import io.berth.api.records.GpuShare;
import io.berth.api.records.NodeRecord;
import io.berth.api.v1.Gpu;
import io.berth.api.v1.GpuHolder;
import io.berth.api.v1.NodeState;
import io.berth.scheduling.placement.GpuLedger;
import io.berth.scheduling.placement.Node;
import io.berth.scheduling.placement.NodeLedger;
import java.util.LinkedHashMap;
import java.util.Map;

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
        Map<String, Gpu.Builder> gpus = new LinkedHashMap<>();
        ledger.gpus().forEach(gpu -> gpus.put(gpu.device().getId(), describe(gpu)));
        // Its last readings would pass for present ones.
        if (node.state() != NodeState.UNREACHABLE) {
            addSamples(node, gpus);
        }
        addHolders(ledger, state, gpus);
        node.judgeGpus(gpus, state.now());
        gpus.values().forEach(view::addGpus);
        return view;
    }

    private static Gpu.Builder describe(GpuLedger ledger) {
        GpuDevice device = ledger.device();
        Gpu.Builder gpu = Gpu.newBuilder()
                .setIndex(device.getIndex())
                .setId(device.getId())
                .setVendor(device.getVendor())
                .setModel(device.getModel())
                .setReserved(Units.gpus(Units.WHOLE_GPU - ledger.freeMillionths()));
        return device.hasMemoryMb() ? gpu.setMemoryMb(device.getMemoryMb()) : gpu;
    }

    private static void addSamples(Node node, Map<String, Gpu.Builder> gpus) {
        for (GpuSample sample : node.sample().getGpusList()) {
            Gpu.Builder gpu = gpus.get(sample.getGpuId());
            if (gpu != null && sample.hasUsedMemoryMb()) {
                gpu.setUsedMemoryMb(sample.getUsedMemoryMb());
            }
            if (gpu != null && sample.hasTemperatureCelsius()) {
                gpu.setTemperatureCelsius(sample.getTemperatureCelsius());
            }
            if (gpu != null && sample.hasUtilizationPercent()) {
                gpu.setUtilizationPercent(sample.getUtilizationPercent());
            }
        }
    }

    private static void addHolders(NodeLedger ledger, ClusterState state, Map<String, Gpu.Builder> gpus) {
        ledger.holdingsById().forEach(held -> {
            AttemptId attempt = held.attempt();
            Job job = state.job(attempt.getJob());
            for (GpuShare share : held.grant().getGpusList()) {
                Gpu.Builder gpu = gpus.get(share.getGpuId());
                if (gpu != null) {
                    gpu.addHolders(GpuHolder.newBuilder()
                            .setJob(Long.toString(attempt.getJob()))
                            .setTask(Ids.task(attempt.getJob(), attempt.getIndex()))
                            .setUser(job == null ? "" : job.record().getUser())
                            .setShare(Units.gpus(share.getMillionths())));
                }
            }
        });
    }
}
