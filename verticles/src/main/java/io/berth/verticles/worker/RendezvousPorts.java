package io.berth.verticles.worker;

import io.berth.api.bus.Launch;
import io.berth.config.HostPort;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;

/** Finds a port on this host for a gang's rank 0 to listen on. */
final class RendezvousPorts {
    private static final int DEFAULT_PORT = 29_500;
    private static final int RANGE = 1000;

    private RendezvousPorts() {}

    /**
     * The port that the job asks for, or else one of those just above it. Where the search goes on depends on the job,
     * so that two workers on one host do not settle on the same one.
     *
     * @param promised the ports of running gangs, which may not be listening yet
     */
    static OptionalInt find(Launch launch, Set<Integer> promised) {
        int asked = launch.getSpec().getMasterPort() == 0
                ? DEFAULT_PORT
                : launch.getSpec().getMasterPort();
        int lowest = Math.min(asked, HostPort.HIGHEST_PORT - RANGE) + 1;
        int offset = (int) (launch.getId().getJob() % RANGE);
        return IntStream.rangeClosed(0, RANGE)
                .map(tried -> tried == 0 ? asked : lowest + (offset + tried) % RANGE)
                .filter(port -> port <= HostPort.HIGHEST_PORT && !promised.contains(port) && isFree(port))
                .findFirst();
    }

    /** On every interface, as PyTorch will want it. The probe never listens. */
    private static boolean isFree(int port) {
        try (Socket probe = new Socket()) {
            probe.bind(new InetSocketAddress(port));
            return true;
        } catch (IOException taken) {
            return false;
        }
    }
}
