package io.berth.service.jobs;

import static com.google.protobuf.ByteString.copyFromUtf8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.api.Ids;
import io.berth.api.records.JobRecord;
import io.berth.api.records.StoredJob;
import io.berth.api.v1.Job;
import io.berth.api.v1.JobState;
import org.junit.jupiter.api.Test;

class JobViewsTest {
    private final StoredJob.Builder stored = StoredJob.newBuilder();
    private final JobRecord.Builder array =
            stored.getJobBuilder().setId(7).setCompletedTasks(2).setNextTask(2);

    JobViewsTest() {
        array.getSpecBuilder()
                .addArgv(copyFromUtf8("true"))
                .setTaskCount(5)
                .getArrayBuilder()
                .setFirst(10)
                .setStep(2);
    }

    @Test
    void tasksThatNeverStartedShareTheirJobsFate() {
        array.setState(JobState.QUEUED);
        assertThat(view("7").getTasks().getQueued()).isEqualTo(3);
        assertThat(view("7.18").getState()).isEqualTo(JobState.QUEUED);

        array.setState(JobState.CANCELLED).setCancelled(true).setReason("cancelled by ada");
        assertThat(view("7").getTasks().getCancelled()).isEqualTo(3);
        assertThat(view("7.18"))
                .extracting(Job::getId, Job::getState, Job::getReason)
                .containsExactly("7.18", JobState.CANCELLED, "cancelled by ada");
    }

    @Test
    void indexBetweenTheStepsIsNoTask() {
        assertThatThrownBy(() -> view("7.11")).hasMessage("NOT_FOUND: job 7 has no task 11; its indices are 10-18:2.");
    }

    @Test
    void arrayThatWasRetriedInPartStillSaysWhyItFailed() {
        array.setState(JobState.FAILED).setFailedTasks(3);

        assertThat(view("7").getReason()).isEqualTo("3 tasks did not complete");
    }

    private Job view(String id) {
        return JobViews.of(JobOrTask.of(stored.build(), Ids.parse(id))).build();
    }
}
