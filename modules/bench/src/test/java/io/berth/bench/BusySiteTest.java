package io.berth.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.Units;
import org.junit.jupiter.api.Test;

class BusySiteTest {
    private static final int NODES = 50;

    /** The simulated workers throw at any launch that breaks a requirement or over-grants. */
    @Test
    void theClusterStaysFullAndANewLeaderFindsNothingMoreToStart() {
        LiveRecords disk = new LiveRecords();
        BusySite site = new BusySite(NODES, disk::commit);
        site.fillQueue(10_000);
        site.decide();
        for (int exit = 0; exit < 300; exit++) {
            site.endNextTask();
            site.fillQueue(10_000);
            site.decide();
        }
        long placed = site.placements();

        site.cluster().takeOver(disk.read());
        site.cluster().registerWorkers();
        site.decide();

        assertThat(Units.gpus(site.cluster().grantedGpuMillionths())).isGreaterThan(0.9 * 8 * NODES);
        assertThat(site.placements()).isEqualTo(placed);
    }
}
