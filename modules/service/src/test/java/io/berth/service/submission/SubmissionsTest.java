package io.berth.service.submission;

import static com.google.protobuf.ByteString.copyFromUtf8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.api.Limits;
import io.berth.api.records.JobSpec;
import io.berth.api.records.Resources;
import io.berth.api.v1.ArrayRange;
import io.berth.api.v1.SubmitRequest;
import io.berth.service.calls.Caller;
import java.util.List;
import org.junit.jupiter.api.Test;

class SubmissionsTest {
    private static final Caller USER = new Caller("ada", false, Caller.Proof.USER_TOKEN);

    @Test
    void gpuOptionsImplyTheirCount() {
        assertThat(needs(job().addAllForceGpus(List.of(3, 1, 3))))
                .extracting(Resources::getGpuCount, Resources::getGpuShareMillionths)
                .containsExactly(2, 1_000_000);
        assertThat(needs(job().setGpuMemoryMb(8192)))
                .extracting(Resources::getGpuCount, Resources::getGpuShareMillionths)
                .containsExactly(1, 0);
        assertThat(needs(job().setGpuModel(" A100 ")))
                .extracting(Resources::getGpuCount, Resources::getGpuModel)
                .containsExactly(1, "a100");
        assertThat(needs(job()).getGpuCount()).isZero();
    }

    @Test
    void fractionsAreExactWhereTheyCanBeAndElseRoundedDown() {
        assertThat(needs(job().setGpus(0.29)).getGpuShareMillionths()).isEqualTo(290_000);
        assertThat(needs(job().setGpus(2.0 / 3)).getGpuShareMillionths()).isEqualTo(666_666);
    }

    @Test
    void arrayCountsItsIndicesAndAListItsLines() {
        assertThat(spec(job().setArray(range(1, 8).setStep(3))).getTaskCount()).isEqualTo(3);
        JobSpec listed = spec(SubmitRequest.newBuilder().setCommandLines(copyFromUtf8("a\nb\n")));
        assertThat(listed.getTaskCount()).isEqualTo(2);
        assertThat(listed.getArgvList()).containsExactly(copyFromUtf8("a"));
    }

    @Test
    void onlyAnAdminMayBookToAnotherOrRunHere() {
        refused(job().setUser("bob"), "FORBIDDEN");
        refused(job().setHerePid(77), "FORBIDDEN");
        JobSpec here = Submissions.check(
                        new Caller("ada", true, Caller.Proof.USER_TOKEN),
                        job().setHerePid(77).build(),
                        "n1")
                .getDraft()
                .getJob()
                .getSpec();
        assertThat(here.getResources().getNodeId()).isEqualTo("n1");
        assertThat(here.hasRetries()).isTrue();
    }

    @Test
    void gangHasOneTaskForEachNodeAndNoOtherKindOfTasks() {
        assertThat(spec(job().setNodes(4).setMasterPort(1234)))
                .extracting(JobSpec::getGang, JobSpec::getTaskCount, JobSpec::getMasterPort)
                .containsExactly(true, 4, 1234);
        refused(job().setNodes(Limits.GANG_NODES + 1), "nodes must be");
        refused(job().setNodes(-1), "got 4294967295");
        refused(job().setNodes(2).setMasterPort(65_536), "master_port must be");
        refused(job().setMasterPort(1234), "needs nodes");
        refused(job().setNodes(2).setArray(range(0, 1)), "has no array");
        refused(job().setNodes(2).setHerePid(77), "here_pid");
        refused(SubmitRequest.newBuilder().setNodes(2).setCommandLines(copyFromUtf8("a\n")), "command_lines");
        refused(job().setNodes(2).setOutput(copyFromUtf8("/log")), "ranks would overwrite");
    }

    @Test
    void callersTokenIsNeverStored() {
        SubmitRequest.Builder request = job();
        request.getCallerBuilder()
                .addEnvironment(copyFromUtf8("BERTH_TOKEN=secret"))
                .addEnvironment(copyFromUtf8("A=1"));

        assertThat(Submissions.check(USER, request.build(), "n1")
                        .getDraft()
                        .getEnvironment()
                        .getVariablesList())
                .containsExactly(copyFromUtf8("A=1"));
    }

    @Test
    void impossibleRequestsNameTheirFault() {
        for (double gpus : new double[] {-1, 1.5, 0.0001, Double.NaN, Limits.GPUS + 1}) {
            refused(job().setGpus(gpus), "gpus must be");
        }
        refused(job().setGpus(0.5).setGpuSlot(true), "not by several");
        refused(job().setGpus(2).setGpuMemoryMb(1), "a share is of one GPU");
        refused(job().addForceGpus(-1), "force_gpus must hold indices");
        refused(job().setArray(range(5, 4)), "must rise");
        refused(job().setArray(range(0, -1)), "must rise");
        refused(job().setArray(range(0, Limits.TASKS)), "TOO_LARGE");
        refused(job().setArray(range(0, 1)).setOutput(copyFromUtf8("/log")), "must hold {index}");
        refused(job().setMaxRunning(2), "needs an array");
        refused(job().setCommandLines(copyFromUtf8("a\n")), "exactly one of");
        refused(SubmitRequest.newBuilder().setCommandLines(copyFromUtf8("a\nb")), "must end with a line feed");
        refused(SubmitRequest.newBuilder().setCommandLines(copyFromUtf8("a\n\n")), "command 2 of the list has 0 bytes");
        refused(job().setRetries(-1), "got 4294967295");
        refused(job().addAfter("4.2"), "takes a whole job");
        refused(job().setWarningSignal("KILL").setWarningSeconds(1), "Use one of USR1");
        refused(job().setEverySeconds(1), "needs a name");
        refused(job().setName("n").setEverySeconds(1).addAfter("1"), "cannot wait for other jobs");
        refused(job().setOutput(copyFromUtf8("log")), "absolute path");
        refused(job().setName("a\nb"), "control characters");
    }

    private static SubmitRequest.Builder job() {
        return SubmitRequest.newBuilder().setCommand("true");
    }

    private static ArrayRange.Builder range(int first, int last) {
        return ArrayRange.newBuilder().setFirst(first).setLast(last);
    }

    private static JobSpec spec(SubmitRequest.Builder request) {
        return Submissions.check(USER, request.build(), "n1")
                .getDraft()
                .getJob()
                .getSpec();
    }

    private static Resources needs(SubmitRequest.Builder request) {
        return spec(request).getResources();
    }

    private static void refused(SubmitRequest.Builder request, String words) {
        assertThatThrownBy(() -> spec(request)).hasMessageContaining(words);
    }
}
