package io.berth.scheduling;

import io.berth.api.bus.WorkerOrders;
import io.berth.api.records.Changes;
import java.util.List;

/** What the commands since the last decision came to. Send the orders only once the changes are durable. */
public record Decision(Changes changes, List<WorkerOrders> orders) {}
