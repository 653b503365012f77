package io.berth.scheduling;

/**
 * The settings that the core obeys.
 *
 * @param maxQueueSize how many jobs may wait; 0 is no limit
 */
public record Policy(int maxQueueSize) {}
