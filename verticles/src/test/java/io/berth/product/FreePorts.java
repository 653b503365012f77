package io.berth.product;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** Ports to name before their server starts. They lie below those that the kernel hands out, which any socket could get meanwhile. */
final class FreePorts {
    private static final int FIRST = 20_000;
    private static final int COUNT = 10_000;

    /** So that two runs on one machine begin far apart. */
    private static final AtomicLong NEXT =
            new AtomicLong(ProcessHandle.current().pid() * 101);

    private FreePorts() {}

    static int one() {
        return Stream.generate(() -> FIRST + (int) (NEXT.getAndIncrement() % COUNT))
                .limit(COUNT)
                .filter(FreePorts::isFree)
                .findFirst()
                .orElseThrow();
    }

    static List<String> some(int count) {
        return Stream.generate(() -> Integer.toString(one())).limit(count).toList();
    }

    private static boolean isFree(int port) {
        try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return probe.isBound();
        } catch (IOException taken) {
            return false;
        }
    }
}
