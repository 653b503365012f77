package io.berth.verticles.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.bus.Committed;
import org.junit.jupiter.api.Test;

class CountersTest {
    @Test
    void usersBeyondTheLimitShareOneLabelAndTheFirstKeepTheirs() {
        try (Meters meters = new Meters()) {
            Counters counters = new Counters(meters.registry(), "berth");
            Committed.Builder committed = Committed.newBuilder();
            for (int user = 0; user < Counters.MOST_USERS + 50; user++) {
                committed
                        .getHappeningsBuilder()
                        .addSubmissionsBuilder()
                        .setUser("u" + user)
                        .setTasks(1);
            }

            counters.count(committed.build());
            counters.count(committed.build());

            assertThat(meters.scrape().lines().filter(line -> line.startsWith("berth_jobs_submitted_total")))
                    .hasSize(Counters.MOST_USERS + 1)
                    .contains(
                            "berth_jobs_submitted_total{user=\"u0\"} 2.0",
                            "berth_jobs_submitted_total{user=\"other\"} 100.0");
        }
    }
}
