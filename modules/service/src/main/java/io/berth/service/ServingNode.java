package io.berth.service;

import io.berth.cluster.bus.Bus;
import io.berth.service.access.Entrance;
import io.berth.store.LiveView;

/** What the API needs of the node that serves it. Every part may be used from any verticle. */
public record ServingNode(String id, String name, Bus bus, LiveView live, NodeControl control, Entrance entrance) {}
