package io.berth.service.tasch;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.Exits;
import io.berth.api.records.Exit;
import io.berth.api.v1.Attempt;
import io.berth.api.v1.Job;
import io.berth.api.v1.JobState;
import org.junit.jupiter.api.Test;

class StatusesTest {
    @Test
    void lostWorkerIsInTaschsWordsAndWhatTaschNeverSawIsInBerths() {
        Job.Builder failed =
                Job.newBuilder().setState(JobState.FAILED).setNode("a").setReason("the reason");

        assertThat(Statuses.error(endedBy(failed, Exits.WORKER_LOST + ", as it was silent for 5m")))
                .isEqualTo("worker node lost");
        assertThat(Statuses.error(endedBy(failed, "the machine was restarted"))).isEqualTo("the reason");
        assertThat(Statuses.error(failed.setSignal(34).build())).isEqualTo("signal: signal 34");
        assertThat(Statuses.error(failed.setState(JobState.QUEUED).build())).isEmpty();
    }

    private static Job endedBy(Job.Builder job, String detail) {
        String outcome = Exits.describe(Exits.withoutStatus(Exit.Kind.UNKNOWN, detail), "a");
        return job.build().toBuilder()
                .addAttempts(Attempt.newBuilder().setNode("a").setOutcome(outcome))
                .build();
    }
}
