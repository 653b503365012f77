package io.berth.verticles.pool;

import com.google.common.primitives.Ints;
import io.berth.api.Timestamps;
import io.berth.api.records.PilotRecord;
import io.berth.api.v1.Pilot;
import io.berth.api.v1.Pool;
import io.berth.config.PilotSize;
import io.berth.config.PoolSettings;
import java.util.Collection;
import java.util.List;

/** A pool's settings and pilots as the API shows them. Pure. */
final class PoolViews {
    private PoolViews() {}

    static Pool.Builder of(PoolSettings pool, String nodeName, Collection<PilotRecord.Builder> pilots) {
        PilotSize size = pool.size();
        Pool.Builder view = Pool.newBuilder()
                .setName(pool.name())
                .setKind(pool.kind().toString())
                .setNode(nodeName)
                .setMaxWorkers(pool.maxWorkers())
                .setCpus(size.cpus().orElse(0))
                .setGpus(size.gpus().map(List::size).orElse(0))
                .setMemoryMb(Math.toIntExact(size.memoryMb().orElse(0)))
                .setWalltimeSeconds(Ints.saturatedCast(size.walltime().toSeconds()));

        pilots.forEach(pilot -> view.addPilots(Pilot.newBuilder()
                .setName(pilot.getName())
                .setBatchId(pilot.getBatchId())
                .setStage(pilot.getStage())
                .setSubmitTime(Timestamps.ofMillis(pilot.getSubmitTime()))));
        return view;
    }
}
