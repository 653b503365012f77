package io.berth.scheduling;

import static io.berth.api.v1.JobState.QUEUED;
import static io.berth.scheduling.Draft.gpus;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.bus.JobQuery;
import io.berth.api.bus.QueuePage;
import io.berth.api.bus.QueueQuery;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LineupTest {
    private final FakeCluster cluster = new FakeCluster();

    @Test
    void runningJobsComeFirstThenTheReadyInTheOrderInWhichTheyStartThenTheRest() {
        cluster.join("a", 1);
        long running = cluster.submit(gpus(1));
        long held = cluster.submit(gpus(1).held().priority(0));
        long late = cluster.submit(gpus(1).priority(30));
        long usual = cluster.submit(gpus(1));
        long urgent = cluster.submit(gpus(1).priority(1));

        QueuePage page = page(JobQuery.newBuilder().setLimit(10), 0);

        assertThat(page.getIdsList()).containsExactly(running, urgent, usual, late, held);
        assertThat(page.getPositionsOrThrow(late))
                .isEqualTo(cluster.why(late).getQueuePosition())
                .isEqualTo(3);
        List.of(running, urgent, usual).forEach(cluster::finish);
        assertThat(cluster.startOrder).containsExactly(running, urgent, usual, late);
    }

    @Test
    void pageCountsEveryMatchAndKeepsEachJobsPlaceInTheWholeQueue() {
        cluster.submit(3, gpus(1));
        List<Long> bobs = cluster.submit(4, gpus(1).by("bob"));

        QueuePage page =
                page(JobQuery.newBuilder().setUser("bob").addStates(QUEUED).setLimit(2), 1);

        assertThat(page.getTotal()).isEqualTo(4);
        assertThat(page.getPositionsMap()).isEqualTo(Map.of(bobs.get(1), 5, bobs.get(2), 6));
    }

    private QueuePage page(JobQuery.Builder filter, int offset) {
        return cluster.scheduler
                .lineup(cluster.now)
                .page(QueueQuery.newBuilder()
                        .setFilter(filter)
                        .setOffset(offset)
                        .build());
    }
}
