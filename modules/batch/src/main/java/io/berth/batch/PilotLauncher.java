package io.berth.batch;

import java.util.List;
import java.util.Map;

/**
 * Starts, watches and ends the pilots of one pool. It keeps nothing in memory that a restart would miss. Each call
 * blocks for a bounded time, and they are made one at a time.
 */
public interface PilotLauncher {
    /** The batch id is empty if the pilot's start failed or was cut short, so that only its name can find it. */
    record Handle(String name, String batchId) {}

    /** The batch id is empty if it is still not known. */
    record Sighting(String batchId, BatchState state) {}

    /**
     * Has {@code berth pilot --ticket FILE} run, with the ticket in a file that only this account can read. Returns the
     * batch id. The pilot may exist even if this throws.
     *
     * @param others the pool's pilots that have not ended
     */
    String start(String name, byte[] ticket, List<Handle> others) throws BatchException;

    /** A sighting of each, by name. One that the batch system clearly never had is ENDED. */
    Map<String, Sighting> look(List<Handle> pilots) throws BatchException;

    /** Does nothing to a pilot that has ended. */
    void cancel(Handle pilot) throws BatchException;

    /** Removes the ticket and what else an ended pilot no longer needs, and returns the last lines that it printed. */
    String bury(Handle pilot);
}
