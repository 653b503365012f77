package io.berth.scheduling;

import io.berth.api.Exits;
import io.berth.api.bus.Launch;
import io.berth.api.bus.Registration;
import io.berth.api.bus.WorkerOrders;
import io.berth.api.bus.WorkerReport;
import io.berth.api.records.AttemptId;
import io.berth.api.records.AttemptStatus;
import io.berth.api.records.Exit;
import io.berth.api.records.GpuDevice;
import io.berth.api.records.NodeRecord;
import io.berth.api.records.NodeSample;
import io.berth.api.records.StopCause;
import io.berth.api.v1.Ad;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A worker that checks nothing but the numbering of its orders and remembers no result, so that the core's mistakes show. */
final class FakeWorker {
    final Map<AttemptId, AttemptStatus> attempts = new LinkedHashMap<>();
    final Map<AttemptId, StopCause> stopping = new LinkedHashMap<>();
    final Map<AttemptId, Long> walltimesMs = new LinkedHashMap<>();
    final List<Launch> started = new ArrayList<>();
    final NodeRecord.Builder offer;
    final NodeSample.Builder sample = NodeSample.newBuilder();
    String problem = "";
    boolean draining;
    long clockSkewMs;

    /** It neither reports nor gets orders. */
    boolean cutOff;

    boolean lacksDirectories;
    String unknownOwner = "";
    private final Registration.Builder registration = Registration.newBuilder();
    private NodeRecord lastOffer = NodeRecord.getDefaultInstance();
    private long offerEdition;
    private long obeyed;
    private boolean mustRegister;

    FakeWorker(String name, int gpus, int cpus, int memoryMb) {
        offer = NodeRecord.newBuilder()
                .setName(name)
                .setId("id-" + name)
                .setBootId("boot-1")
                .setAddress(name + ".example")
                .setCpuMillis(cpus * 1000)
                .setMemoryMb(memoryMb)
                .setAd(Ad.newBuilder().setName(name).setGpuCount(gpus).setCpuCores(cpus));
        for (int index = 0; index < gpus; index++) {
            offer.addGpus(GpuDevice.newBuilder().setId(name + "-gpu" + index).setIndex(index));
        }
    }

    static FakeWorker of(String name, int gpus) {
        return new FakeWorker(name, gpus, 8, 16_384);
    }

    FakeWorker slots(int... slots) {
        for (int index = 0; index < slots.length; index++) {
            offer.getGpusBuilder(index).setSlots(slots[index]);
        }
        return this;
    }

    FakeWorker gpuMemory(int... gibibytes) {
        for (int index = 0; index < gibibytes.length; index++) {
            offer.getGpusBuilder(index).setMemoryMb(gibibytes[index] * 1024);
        }
        return this;
    }

    FakeWorker models(String... models) {
        for (int index = 0; index < models.length; index++) {
            offer.getGpusBuilder(index).setModel(models[index]);
        }
        return this;
    }

    FakeWorker vendors(String... vendors) {
        for (int index = 0; index < vendors.length; index++) {
            offer.getGpusBuilder(index).setVendor(vendors[index]);
        }
        offer.getAdBuilder().setGpuVendor(vendors[0]);
        return this;
    }

    FakeWorker link(int first, int second, int strength) {
        offer.getGpusBuilder(first).putLinks(offer.getGpus(second).getId(), strength);
        offer.getGpusBuilder(second).putLinks(offer.getGpus(first).getId(), strength);
        return this;
    }

    FakeWorker allow(Integer... indices) {
        List<GpuDevice> allowed = Stream.of(indices).map(offer::getGpus).toList();
        offer.clearGpus().addAllGpus(allowed);
        return this;
    }

    FakeWorker maxJobs(int tasks) {
        offer.setMaxTasks(tasks);
        return this;
    }

    void obey(WorkerOrders orders) {
        if (!orders.getRegistration().equals(registration.build()) || orders.getSequence() <= obeyed) {
            return;
        }
        if (orders.getSequence() > obeyed + 1) {
            mustRegister = true;
            return;
        }
        obeyed++;
        for (Launch launch : orders.getLaunchesList()) {
            attempts.computeIfAbsent(launch.getId(), id -> launch(launch, orders.getSentTime()));
        }
        orders.getWalltimesList().forEach(change -> walltimesMs.put(change.getId(), change.getWalltimeMs()));
        orders.getStopsList().forEach(stop -> {
            stopping.put(stop.getId(), stop.getCause());
            attempts.computeIfAbsent(
                    stop.getId(),
                    id -> AttemptStatus.newBuilder()
                            .setId(id)
                            .setExit(Exit.newBuilder()
                                    .setKind(Exit.Kind.NOT_STARTED)
                                    .setStopCause(stop.getCause()))
                            .build());
        });
    }

    private AttemptStatus launch(Launch launch, long now) {
        AttemptStatus.Builder status =
                AttemptStatus.newBuilder().setId(launch.getId()).setGrant(launch.getGrant());
        if (launch.getOwner().equals(unknownOwner)) {
            return status.setEndTime(now + clockSkewMs)
                    .setExit(Exit.newBuilder()
                            .setKind(Exit.Kind.NOT_STARTED)
                            .setUnsuitable(true)
                            .setDetail("it has no account " + unknownOwner))
                    .build();
        }
        if (lacksDirectories && !launch.getMayFallBack()) {
            return status.setEndTime(now + clockSkewMs)
                    .setExit(Exits.lacksDirectory("it lacks the directory"))
                    .build();
        }
        if (launch.hasRendezvous() && launch.getId().getIndex() == 0) {
            status.getGrantBuilder().setRendezvousPort(29_500 + started.size());
        }
        status.setPid(1000 + started.size());
        started.add(launch);
        walltimesMs.put(launch.getId(), launch.getWalltimeMs());
        return status.build();
    }

    List<AttemptStatus> running() {
        return attempts.values().stream().filter(status -> !status.hasExit()).toList();
    }

    boolean isRunning(AttemptId id) {
        return attempts.containsKey(id) && !attempts.get(id).hasExit();
    }

    void end(AttemptId id, Exit.Builder exit, long now) {
        if (stopping.containsKey(id)) {
            exit.setStopCause(stopping.remove(id));
        }
        attempts.put(
                id,
                attempts.get(id).toBuilder()
                        .setExit(exit)
                        .setEndTime(now + clockSkewMs)
                        .build());
    }

    /** Makes it suit every job. */
    void mend() {
        lacksDirectories = false;
        unknownOwner = "";
    }

    void reboot() {
        attempts.clear();
        registration.setRun(registration.getRun() + 1);
        mustRegister = true;
        offer.setBootId(offer.getBootId() + "+");
    }

    WorkerReport report(boolean asked, long now) {
        boolean complete = asked || mustRegister;
        if (complete) {
            registration.setNumber(registration.getNumber() + 1);
            obeyed = 0;
            mustRegister = false;
        }
        offerEdition += offer.build().equals(lastOffer) ? 0 : 1;
        lastOffer = offer.build();
        return WorkerReport.newBuilder()
                .setRegistration(registration)
                .setObeyedOrders(obeyed)
                .setNode(lastOffer)
                .setNodeEdition(offerEdition)
                .setSample(sample)
                .setProblem(problem)
                .setDraining(draining)
                .setComplete(complete)
                .addAllAttempts(attempts.values())
                .setSentTime(now + clockSkewMs)
                .build();
    }

    void forgetEnded() {
        attempts.values().removeIf(AttemptStatus::hasExit);
    }
}
