package io.berth.scheduling.pools;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.bus.PoolReport;
import io.berth.api.records.NodeRecord;
import io.berth.api.v1.PoolState;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The pools that have reported to this leader. Nothing of them is stored here: each pool's node keeps its own pilots on
 * its own disk, and tells a new leader at once. Times are those of the leader's listening clock.
 */
public final class Pools {
    private static final long SILENT_AFTER_MS = 10_000;

    private final Map<String, KnownPool> byName = new TreeMap<>();

    public Collection<KnownPool> all() {
        return byName.values();
    }

    public @Nullable KnownPool find(String name) {
        return byName.get(name);
    }

    public boolean lists(NodeRecord pilot) {
        KnownPool pool = byName.get(pilot.getPilot().getPool());
        return pool != null && pool.lists(pilot);
    }

    public void requireListed(NodeRecord pilot) {
        if (!lists(pilot)) {
            throw new BerthException(
                    ErrorCode.UNAVAILABLE,
                    "the pool " + pilot.getPilot().getPool() + " has not reported the pilot " + pilot.getName()
                            + " to the leader.");
        }
    }

    /** Returns whether the pool may now suit other jobs than before. A name that is another node's is refused. */
    public boolean hear(PoolReport report, long time) {
        KnownPool known = byName.get(report.getPool().getName());
        if (known != null && !known.nodeId().equals(report.getNodeId())) {
            throw taken(report, known.view().getNode());
        }
        return byName.computeIfAbsent(report.getPool().getName(), name -> new KnownPool())
                .hear(report, time);
    }

    /** Returns whether any pool has fallen silent or been forgotten. */
    public boolean judge(long time, long forgottenAfterMs) {
        boolean changed = byName.values().removeIf(pool -> time - pool.heardTime() >= forgottenAfterMs);
        for (KnownPool pool : byName.values()) {
            if (pool.state() != PoolState.SILENT && time - pool.heardTime() >= SILENT_AFTER_MS) {
                pool.fallSilent();
                changed = true;
            }
        }
        return changed;
    }

    public static BerthException taken(PoolReport report, String by) {
        return new BerthException(
                ErrorCode.NAME_TAKEN,
                "the pool '" + report.getPool().getName() + "' already runs on " + by
                        + ". Say with its `node` which node is to run it, or give the two pools different names.");
    }
}
