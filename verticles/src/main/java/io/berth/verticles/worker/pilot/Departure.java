package io.berth.verticles.worker.pilot;

/**
 * Why a pilot has left.
 *
 * @param why a clause whose subject is the pilot
 * @param expected false if something is wrong that an admin must mend
 */
public record Departure(String why, boolean expected) {}
