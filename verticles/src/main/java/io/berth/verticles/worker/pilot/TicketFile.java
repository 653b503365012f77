package io.berth.verticles.worker.pilot;

import com.google.protobuf.InvalidProtocolBufferException;
import io.berth.api.bus.PilotRoute;
import io.berth.api.bus.PilotTicket;
import io.berth.config.ConfigException;
import io.berth.config.HostPort;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Reads what a pool has left for its pilot. */
public final class TicketFile {
    private static final int LARGEST_BYTES = 1 << 20;

    private TicketFile() {}

    /** Deletes the file, since the jobs run under the account that can read it. Throws a {@link ConfigException}. */
    public static PilotTicket take(Path file) {
        try {
            PilotTicket ticket = read(file);
            Files.delete(file);
            return ticket;
        } catch (IOException failure) {
            throw ConfigException.cannot(
                    "take the ticket " + file,
                    failure,
                    "A ticket serves one start, on a machine that can read and delete it.");
        }
    }

    private static PilotTicket read(Path file) throws IOException {
        try (InputStream content = Files.newInputStream(file)) {
            PilotTicket ticket = PilotTicket.parseFrom(content.readNBytes(LARGEST_BYTES));
            if (!isWhole(ticket)) {
                throw notATicket(file);
            }
            return ticket;
        } catch (InvalidProtocolBufferException damaged) {
            throw notATicket(file);
        }
    }

    private static boolean isWhole(PilotTicket ticket) {
        PilotRoute route = ticket.getRoute();
        return Stream.of(ticket.getName(), ticket.getToken(), route.getHost(), route.getAuthorityPem())
                        .noneMatch(String::isBlank)
                && route.getPort() > 0
                && route.getPort() <= HostPort.HIGHEST_PORT
                && ticket.getWalltimeMs() >= 0
                && ticket.getKillGraceMs() >= 0
                && ticket.getIdleTimeoutMs() > 0
                && ticket.getPatienceMs() > 0;
    }

    private static ConfigException notATicket(Path file) {
        return new ConfigException(file + " is not a pilot's ticket, or not all of one. Only a pool can write one.");
    }
}
