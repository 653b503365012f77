package io.berth.cli.output;

import io.berth.api.v1.Pilot;
import io.berth.api.v1.Pool;

/** Pools for scripts. Every key is always present, and keys are only ever added. */
public final class PoolJson {
    private PoolJson() {}

    public static void pool(Json json, Pool pool) {
        json.beginObject()
                .field("name", pool.getName())
                .field("kind", pool.getKind())
                .field("node", pool.getNode())
                .field("state", pool.getState().name())
                .field("reason", pool.getReason())
                .field("max_workers", pool.getMaxWorkers())
                .field("cpus", pool.getCpus())
                .field("gpus", pool.getGpus())
                .field("memory_mb", pool.getMemoryMb())
                .field("walltime_seconds", pool.getWalltimeSeconds())
                .field("last_error", pool.getLastError())
                .time("last_error_time", pool.hasLastErrorTime() ? pool.getLastErrorTime() : null)
                .key("pilots")
                .array(pool.getPilotsList(), PoolJson::pilot)
                .endObject();
    }

    private static void pilot(Json json, Pilot pilot) {
        json.beginObject()
                .field("name", pilot.getName())
                .field("batch_id", pilot.getBatchId())
                .field("stage", pilot.getStage().name())
                .time("submit_time", pilot.hasSubmitTime() ? pilot.getSubmitTime() : null)
                .endObject();
    }
}
