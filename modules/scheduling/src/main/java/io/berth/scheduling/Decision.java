package io.berth.scheduling;

import io.berth.api.bus.Happenings;
import io.berth.api.bus.WorkerOrders;
import io.berth.api.records.Changes;
import java.util.List;

/**
 * What the commands since the last decision came to. Send the orders only once the changes are durable.
 *
 * @param wakeTime when to decide again if no command comes first; {@link Long#MAX_VALUE} is never
 */
public record Decision(Changes changes, List<WorkerOrders> orders, Happenings happenings, long wakeTime) {}
