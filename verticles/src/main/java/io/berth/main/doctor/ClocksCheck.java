package io.berth.main.doctor;

import io.berth.api.v1.PingNodesResponse;
import io.berth.api.v1.PingNodesResponse.Ping;
import io.berth.cli.client.ClusterSurvey;
import io.berth.config.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Compares each member's clock, and that of a machine that is logged in, with the clock of the node that was called. */
final class ClocksCheck {
    /** Scheduling bears any difference, but people would see jobs end before they began. */
    private static final Duration NOTICEABLE = Duration.ofSeconds(2);

    /** A new certificate is valid from this long ago, by its issuer's clock. */
    private static final Duration BREAKS_CERTIFICATES = Duration.ofDays(1);

    /** What is certain of a difference is its size less its error. */
    private record Difference(String machine, long aheadMs, long errorMs) {
        boolean reaches(Duration limit) {
            return Math.abs(aheadMs) - errorMs >= limit.toMillis();
        }
    }

    private ClocksCheck() {}

    static List<Finding> run(List<Visit> visits) {
        List<Finding> findings = new ArrayList<>();
        for (Visit visit : visits) {
            visit.survey()
                    .ifPresent(survey -> survey.pings()
                            .ifPresent(pings -> findings.addAll(
                                    compare(survey, pings, visit.login().isPresent()))));
        }
        return findings.isEmpty()
                ? Finding.skipped("They are compared by a running node that has a leader.")
                : findings;
    }

    private static List<Finding> compare(ClusterSurvey survey, PingNodesResponse pings, boolean fromAfar) {
        List<Difference> differences = new ArrayList<>();
        for (Ping ping : pings.getPingsList()) {
            if (ping.hasClockOffsetMs() && !ping.getNode().equals(pings.getNode())) {
                differences.add(new Difference(
                        ping.getNode(), Math.round(ping.getClockOffsetMs()), Math.round(ping.getRoundTripMs() / 2)));
            }
        }
        if (fromAfar) {
            Instant sent = Instant.ofEpochSecond(
                    pings.getTime().getSeconds(), pings.getTime().getNanos());
            differences.add(new Difference(
                    "this machine", Duration.between(sent, survey.received()).toMillis(), 0));
        }
        if (differences.isEmpty()) {
            return Finding.skipped("No other node answers to compare with.");
        }
        long widestMs = differences.stream()
                .mapToLong(difference -> Math.abs(difference.aheadMs()))
                .max()
                .orElseThrow();
        return Finding.orOk(
                differences.stream()
                        .filter(difference -> difference.reaches(NOTICEABLE))
                        .map(difference -> describe(difference, pings.getNode()))
                        .toList(),
                "Every clock is within " + widestMs + " ms of " + pings.getNode() + "'s.");
    }

    private static Finding describe(Difference difference, String reference) {
        Duration size = Duration.ofSeconds(Math.round(Math.abs(difference.aheadMs()) / 1000.0));
        String detail = "The clock of " + difference.machine() + " is " + Durations.format(size)
                + (difference.aheadMs() > 0 ? " ahead of " : " behind ") + reference + "'s.";
        String fix = "On whichever is wrong: `sudo timedatectl set-ntp true`.";
        return difference.reaches(BREAKS_CERTIFICATES)
                ? Finding.failed(detail + " New certificates may be refused.", fix)
                : Finding.warning(detail + " Jobs' times will not add up.", fix);
    }
}
