package io.berth.scheduling;

import io.berth.api.bus.PoolDemand;
import io.berth.api.bus.PoolReport;
import io.berth.api.records.PilotTerms;
import io.berth.api.v1.Pilot;
import io.berth.api.v1.PoolState;

/** A pool whose pilots come and go when the test says so. */
final class FakePool {
    final PoolReport.Builder report = PoolReport.newBuilder().setNodeId("login");
    final PilotTerms.Builder terms;

    private final FakeCluster cluster;
    private final int gpus;
    private final int cpus;
    private int submitted;

    FakePool(FakeCluster cluster, String name, int maxWorkers, int gpus, int cpus) {
        this.cluster = cluster;
        this.gpus = gpus;
        this.cpus = cpus;
        this.terms = PilotTerms.newBuilder().setPool(name).addUsers("ada").setInterchangeable(true);
        report.getPoolBuilder()
                .setName(name)
                .setKind("slurm")
                .setNode("login")
                .setMaxWorkers(maxWorkers)
                .setState(PoolState.ACTIVE);
    }

    PoolDemand ask() {
        tell();
        cluster.commit();
        return cluster.scheduler.demandOf(terms.getPool());
    }

    void tell() {
        report.clearTemplates().addTemplates(pilot("any").offer);
        cluster.scheduler.report(report.build(), cluster.now);
    }

    int wanted() {
        return ask().getPilots();
    }

    String submit() {
        String name = terms.getPool() + "-" + ++submitted;
        report.getPoolBuilder()
                .addPilots(Pilot.newBuilder()
                        .setName(name)
                        .setBatchId("10" + submitted)
                        .setStage(Pilot.Stage.WAITING));
        ask();
        return name;
    }

    FakeWorker pilot(String name) {
        FakeWorker pilot = new FakeWorker(name, gpus, cpus, 16_384);
        pilot.offer
                .setId(report.getNodeId() + "/" + name)
                .setPilot(terms)
                .getAdBuilder()
                .setPool(terms.getPool());
        pilot.offer.getGpusBuilderList().forEach(gpu -> gpu.setModel("A100").setMemoryMb(16_384));
        if (report.hasPilotSeconds()) {
            pilot.sample.setSecondsLeft(report.getPilotSeconds());
        }
        return pilot;
    }

    FakeWorker join() {
        return join(pilot(submit()));
    }

    FakeWorker join(FakeWorker pilot) {
        report.getPoolBuilder().getPilotsBuilder(positionOf(pilot)).setStage(Pilot.Stage.JOINED);
        ask();
        return cluster.join(pilot);
    }

    /** As when the batch system kills it. */
    void end(FakeWorker pilot) {
        pilot.cutOff = true;
        pilot.attempts.clear();
        cluster.lostOrders.removeIf(orders -> orders.getNodeId().equals(pilot.offer.getId()));
        report.getPoolBuilder().removePilots(positionOf(pilot));
        ask();
    }

    private int positionOf(FakeWorker pilot) {
        return report.getPool().getPilotsList().stream()
                .map(Pilot::getName)
                .toList()
                .indexOf(pilot.offer.getName());
    }
}
