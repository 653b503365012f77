package io.berth.service.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.bus.JobQuery;
import io.berth.api.bus.StoredJobs;
import io.berth.api.v1.JobState;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class JobListsTest {
    @Test
    void mergedPageStopsWhereEitherSourceWasCutShort() {
        StoredJobs merged = JobLists.merge(
                List.of(page(JobState.RUNNING, true, 1, 3), page(JobState.FAILED, false, 2, 9)),
                JobQuery.newBuilder().setLimit(10).build());

        assertThat(merged.getJobsList()).extracting(job -> job.getJob().getId()).containsExactly(1L, 2L, 3L);
        assertThat(merged.getMore()).isTrue();
    }

    @Test
    void jobThatEndedBetweenTheReadsAppearsOnceAsEnded() {
        StoredJobs merged = JobLists.merge(
                List.of(page(JobState.RUNNING, false, 1), page(JobState.FAILED, false, 1)),
                JobQuery.newBuilder().setLimit(10).build());

        assertThat(merged).isEqualTo(page(JobState.FAILED, false, 1));
    }

    private static StoredJobs page(JobState state, boolean more, long... ids) {
        StoredJobs.Builder page = StoredJobs.newBuilder().setMore(more).setLastId(more ? ids[ids.length - 1] : 0);
        LongStream.of(ids)
                .forEach(id -> page.addJobsBuilder().getJobBuilder().setId(id).setState(state));
        return page.build();
    }
}
