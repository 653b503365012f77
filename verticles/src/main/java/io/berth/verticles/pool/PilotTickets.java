package io.berth.verticles.pool;

import com.google.common.collect.Comparators;
import com.google.common.hash.Hashing;
import com.google.protobuf.ByteString;
import io.berth.api.Units;
import io.berth.api.bus.PilotRoute;
import io.berth.api.bus.PilotTicket;
import io.berth.config.PilotSize;
import io.berth.config.PoolSettings;
import io.berth.config.Settings;
import io.berth.hardware.DeclaredMachine;
import java.nio.charset.StandardCharsets;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HexFormat;

/** Makes what a pilot needs in order to join. */
final class PilotTickets {
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final int TOKEN_BYTES = 32;
    private static final String NAME_LETTERS = "bcdfghjkmnpqrstvwxz23456789";
    private static final int NAME_LENGTH = 6;
    private static final Duration LEAST_PATIENCE = Duration.ofMinutes(30);
    private static final Duration LONGEST_OVERHEAD = Duration.ofMinutes(5);

    private PilotTickets() {}

    /** The name is random, so that it finds one batch job even among those of the account's other clusters. */
    static PilotTicket issue(PoolSettings pool, Settings node, PilotRoute route) {
        StringBuilder name = new StringBuilder(pool.name()).append('-');
        RANDOM.ints(NAME_LENGTH, 0, NAME_LETTERS.length()).forEach(index -> name.append(NAME_LETTERS.charAt(index)));
        byte[] token = new byte[TOKEN_BYTES];
        RANDOM.nextBytes(token);
        PilotSize size = pool.size();
        String address = pool.start().address();
        PilotTicket.Builder ticket = PilotTicket.newBuilder()
                .setName(name.toString())
                .setToken(HexFormat.of().formatHex(token))
                .setRoute(
                        address.isEmpty()
                                ? route
                                : route.toBuilder().setHost(address).build())
                .setPool(pool.name())
                .setKind(pool.kind().toString())
                .setMaxTasks(size.maxJobs())
                .putAllLabels(pool.labels())
                .setWalltimeMs(size.walltime().toMillis())
                .setIdleTimeoutMs(pool.idleTimeout().toMillis())
                .setKillGraceMs(node.killGrace().toMillis())
                .setPatienceMs(Math.max(
                        LEAST_PATIENCE.toMillis(),
                        2 * node.policy().nodeTimeout().toMillis()));
        size.cpus().ifPresent(cpus -> ticket.setCpuMillis(cpus * Units.WHOLE_CPU));
        size.memoryMb().ifPresent(mebibytes -> ticket.setMemoryMb(Math.toIntExact(mebibytes)));
        size.gpus().ifPresent(gpus -> ticket.setGpusDeclared(true).addAllGpus(DeclaredMachine.devices(gpus)));
        return ticket.build();
    }

    static ByteString digest(String text) {
        return ByteString.copyFrom(
                Hashing.sha256().hashString(text, StandardCharsets.UTF_8).asBytes());
    }

    /** A pilot needs some of its time to start and to leave, and is not asked for by a job that would need that too. */
    static Duration usableTime(Duration walltime) {
        return walltime.minus(Comparators.min(walltime.dividedBy(4), LONGEST_OVERHEAD));
    }
}
