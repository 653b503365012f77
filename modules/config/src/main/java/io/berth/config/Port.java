package io.berth.config;

/**
 * A port to listen on.
 *
 * @param key the setting's name, such as {@code ports.grpc}
 * @param number 0 asks for any free port
 * @param configured false if this is only the default
 */
public record Port(String key, int number, boolean configured) {}
