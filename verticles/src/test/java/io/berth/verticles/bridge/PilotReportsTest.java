package io.berth.verticles.bridge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.berth.api.BerthException;
import io.berth.api.Limits;
import io.berth.api.Pilots;
import io.berth.api.bus.PilotPass;
import io.berth.api.bus.WorkerReport;
import io.berth.api.records.AttemptStatus;
import io.berth.api.records.Drain;
import io.berth.api.records.Exit;
import io.berth.api.records.GpuDevice;
import io.berth.api.records.NodeRecord;
import io.berth.api.records.PilotTerms;
import io.berth.api.v1.Ad;
import java.util.Collections;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PilotReportsTest {
    private static final PilotPass PASS = PilotPass.newBuilder()
            .setName("hpc-1")
            .setNodeId("head/hpc-1")
            .setTerms(PilotTerms.newBuilder().setPool("hpc").addUsers("ada"))
            .build();

    private final WorkerReport.Builder said = WorkerReport.newBuilder();

    @Test
    void whoAPilotIsComesFromItsPassWhateverItSays() {
        said.getNodeBuilder()
                .setId("gpu-box-id")
                .setName("gpu-box")
                .setRole("both")
                .setAddress("$(reboot)")
                .setDrain(Drain.newBuilder().setBy("root"))
                .setPilot(PilotTerms.newBuilder().setPool("other").addUsers("*").setAdmins(true))
                .setAd(Ad.newBuilder().setName("gpu-box").setPool("other").setOs("linux"));

        assertThat(stamp().getNode())
                .isEqualTo(NodeRecord.newBuilder()
                        .setId("head/hpc-1")
                        .setName("hpc-1")
                        .setRole("pilot")
                        .setAddress("10.0.0.9")
                        .setMaxTasks(Pilots.TASKS)
                        .setPilot(PASS.getTerms())
                        .setAd(Ad.newBuilder().setName("hpc-1").setPool("hpc").setOs("linux"))
                        .build());
    }

    @Test
    void resultIsCutToSizeAndCannotBlameACard() {
        said.addAttemptsBuilder()
                .setStdoutTail(ByteString.copyFromUtf8("x".repeat(9000) + "end"))
                .setExit(Exit.newBuilder().setGpuFault("GPU 0 is lost").setDetail("a\nb" + "c".repeat(9000)));

        AttemptStatus status = stamp().getAttempts(0);

        assertThat(status.getStdoutTail().toStringUtf8())
                .hasSize(Limits.KEPT_TAIL_BYTES)
                .endsWith("end");
        assertThat(status.getExit().getGpuFault()).isEmpty();
        assertThat(status.getExit().getDetail()).startsWith("a b").hasSizeLessThanOrEqualTo(1000);
    }

    @Test
    void whatNoWorkerWouldSayIsRefused() {
        GpuDevice card = GpuDevice.newBuilder().setId("a").build();
        Map<String, Runnable> faults = Map.of(
                "such an end", () -> said.addAttemptsBuilder().getExitBuilder().setKind(Exit.Kind.SETTLED),
                "millionths",
                        () -> said.addAttemptsBuilder()
                                .getGrantBuilder()
                                .addGpusBuilder()
                                .setMillionths(-1),
                "cpu_millis", () -> said.getNodeBuilder().setCpuMillis(-1),
                "seconds_left", () -> said.getSampleBuilder().setSecondsLeft(-1),
                "one id", () -> said.getNodeBuilder().addGpus(card).addGpus(card),
                "bytes in an offer", () -> said.getNodeBuilder().setBootId("x".repeat(200_000)),
                "attempts in a report",
                        () -> said.addAllAttempts(Collections.nCopies(1025, AttemptStatus.getDefaultInstance())));

        faults.forEach((words, fault) -> {
            said.clear();
            fault.run();
            assertThatThrownBy(this::stamp).isInstanceOf(BerthException.class).hasMessageContaining(words);
        });
    }

    private WorkerReport stamp() {
        return PilotReports.stamp(said.build(), PASS, "10.0.0.9");
    }
}
