package io.berth.cluster.bus;

import com.google.protobuf.Message;

/** A place on the event bus, with the type that it takes and the type that it answers. */
public record Address<Q extends Message, A extends Message>(String name, Q request, A answer) {}
