package io.berth.service.jobs;

import static com.google.protobuf.ByteString.copyFromUtf8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.api.Ids;
import io.berth.api.records.Exit;
import io.berth.api.records.StoredJob;
import io.berth.api.v1.Consumption;
import io.berth.api.v1.Job;
import io.berth.api.v1.JobState;
import org.junit.jupiter.api.Test;

class GangViewsTest {
    private final StoredJob.Builder stored = StoredJob.newBuilder();

    GangViewsTest() {
        stored.getJobBuilder()
                .setId(7)
                .getSpecBuilder()
                .addArgv(copyFromUtf8("true"))
                .setGang(true)
                .setTaskCount(3);
    }

    @Test
    void gangHasTheNodeAndCodeOfTheRankThatFailedItAndNotOfThoseStoppedAfterIt() {
        stored.getJobBuilder().setState(JobState.FAILED);
        addRank(JobState.COMPLETED, exited(0));
        addRank(JobState.CANCELLED, exited(9));
        addRank(JobState.FAILED, exited(3));

        assertThat(view("7"))
                .extracting(Job::getNodes, Job::getNode, Job::getExitCode, Job::getAttemptsCount)
                .containsExactly(3, "n2", 3, 3);
        assertThat(view("7.1"))
                .extracting(Job::getId, Job::getNode, Job::getExitCode, Job::getAttemptsCount)
                .containsExactly("7.1", "n1", 9, 1);
    }

    @Test
    void runningGangHasNoExitCodeThoughRankZeroHasEnded() {
        stored.getJobBuilder().setState(JobState.RUNNING);
        addRank(JobState.RUNNING, exited(0));

        assertThat(view("7")).extracting(Job::getNode, Job::hasExitCode).containsExactly("n0", false);
        assertThatThrownBy(() -> view("7.3")).hasMessage("NOT_FOUND: job 7 has no task 3; its ranks are 0-2.");
    }

    @Test
    void gangUsedWhatItsRanksDidTogetherOnceAllHaveEnded() {
        stored.getJobBuilder().setState(JobState.COMPLETED);
        Consumption.Builder used = Consumption.newBuilder().setCpuSeconds(1.5).setPeakMemoryMb(100);
        addRank(JobState.COMPLETED, exited(0).setUsed(used.setMeanGpuPercent(90)));
        addRank(JobState.COMPLETED, exited(0).setUsed(used.setMeanGpuPercent(60)));
        assertThat(view("7").hasUsed()).isFalse();

        addRank(JobState.COMPLETED, exited(0).setUsed(used.setMeanGpuPercent(0).clearPeakMemoryMb()));

        assertThat(view("7").getUsed())
                .isEqualTo(Consumption.newBuilder()
                        .setCpuSeconds(4.5)
                        .setMeanGpuPercent(50)
                        .build());
        assertThat(view("7.2").getUsed()).isEqualTo(used.build());
        assertThat(view("7").getAttempts(0).getUsed().getPeakMemoryMb()).isEqualTo(100);
    }

    private void addRank(JobState state, Exit.Builder exit) {
        int rank = stored.getTasksCount();
        stored.addTasksBuilder()
                .setJob(7)
                .setIndex(rank)
                .setState(state)
                .addAttemptsBuilder()
                .setNumber(1)
                .setNode("n" + rank)
                .setExit(exit);
    }

    private static Exit.Builder exited(int code) {
        return Exit.newBuilder().setKind(Exit.Kind.EXITED).setCode(code);
    }

    private Job view(String id) {
        return JobViews.of(JobOrTask.of(stored.build(), Ids.parse(id))).build();
    }
}
