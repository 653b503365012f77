package io.berth.verticles.worker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.berth.api.records.AttemptStatus;
import io.berth.api.records.GpuDevice;
import io.berth.api.records.GpuProcess;
import io.berth.api.records.GpuSample;
import io.berth.api.records.Grant;
import io.berth.api.records.NodeRecord;
import io.berth.api.records.NodeSample;
import io.berth.hardware.Machine;
import io.berth.verticles.worker.ProcessOrigins.Kind;
import io.berth.verticles.worker.ProcessOrigins.Origin;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OutsidersTest {
    private static final Grant CARD =
            Grant.newBuilder().addGpus(Fixtures.share(0, 500_000)).build();
    private static final List<AttemptStatus> HELD =
            List.of(AttemptStatus.newBuilder().setGrant(CARD).setPid(100).build());

    private Kind kind = Kind.UNSURE;
    private long nanos;
    private GpuDevice device = Fixtures.GPUS.get(0);
    private final Outsiders outsiders = new Outsiders(2048, (pid, roots) -> new Origin(kind, ""), () -> nanos);

    @ParameterizedTest
    @CsvSource({
        "FOREIGN, false, true",
        "FOREIGN, true, true",
        "UNSURE, false, true",
        "UNSURE, true, false",
        "HARMLESS, false, false",
        "HARMLESS, true, false"
    })
    void processWithholdsTheCardUnlessItCouldBeAJobs(Kind origin, boolean held, boolean withheld) {
        kind = origin;
        GpuSample.Builder computing =
                using(9000).addProcesses(GpuProcess.newBuilder().setPid(7).setMemoryMb(8900));
        assertThat(verdict(computing, held ? HELD : List.of()))
                .isEqualTo(withheld ? "is used outside the queue by process 7" : "");
    }

    @Test
    void memoryCountsUnlessItIsADisplaysOrTheHosts() {
        assertThat(verdict(using(2047), List.of())).isEmpty();
        assertThat(verdict(using(9216), List.of()))
                .isEqualTo("has 9 GiB in use outside the queue, and gpu_busy_memory is 2 GiB");
        assertThat(verdict(using(9216), HELD)).isEmpty();
        assertThat(verdict(using(3000).setGraphicsMemoryMb(2800), List.of())).isEmpty();
        device = device.toBuilder().setUnifiedMemory(true).build();
        assertThat(verdict(using(9216), List.of())).isEmpty();
    }

    @Test
    void whatAJobLeftBehindGetsAMinuteToGo() {
        GpuSample.Builder lingering =
                using(20_000).addProcesses(GpuProcess.newBuilder().setPid(100));
        outsiders.onReleased(CARD);
        nanos += Duration.ofSeconds(59).toNanos();
        assertThat(verdict(lingering, List.of())).isEmpty();
        nanos += Duration.ofSeconds(1).toNanos();
        assertThat(verdict(lingering, List.of())).isNotEmpty();
    }

    @Test
    void processThatCannotBeReadAboutHoldsUpOneQuestionOnly() {
        CompletableFuture<Origin> stuck = new CompletableFuture<>();
        AtomicInteger asked = new AtomicInteger();
        TimedOrigins timed = new TimedOrigins(
                (pid, roots) -> {
                    asked.incrementAndGet();
                    return stuck.join();
                },
                Duration.ofMillis(50));

        assertThat(Stream.of(1, 2, 3).map(pid -> timed.of(pid, Set.of()).kind()))
                .containsOnly(Kind.UNSURE);
        assertThat(asked).hasValueLessThan(2);
        stuck.complete(new Origin(Kind.FOREIGN, ""));
        await().until(() -> timed.of(4, Set.of()).kind() == Kind.FOREIGN);
    }

    @Test
    void realProcessesAreTracedToTheirAttempts() throws Exception {
        Process job = new ProcessBuilder("sh", "-c", "sh -c 'sleep 600 & echo $!; wait' & wait").start();
        ProcessBuilder marked = new ProcessBuilder("sleep", "600");
        marked.environment().put("BERTH_JOB_ID", "1");
        Process strayed = marked.start();
        try {
            long leaf = Long.parseLong(job.inputReader().readLine());
            LocalOrigins table = new LocalOrigins(true);
            assertThat(table.of(leaf, Set.of(job.pid())).kind()).isEqualTo(Kind.HARMLESS);
            assertThat(table.of(strayed.pid(), Set.of(job.pid())).kind())
                    .as("a child of the job's supervisor")
                    .isEqualTo(Kind.HARMLESS);
            assertThat(table.of(strayed.pid(), Set.of()).kind()).isEqualTo(Kind.UNSURE);
            assertThat(table.of(job.pid(), Set.of()))
                    .isEqualTo(new Origin(Kind.FOREIGN, System.getProperty("user.name") + "'s sh"));
            assertThat(new LocalOrigins(false).of(job.pid(), Set.of())).isEqualTo(new Origin(Kind.UNSURE, ""));
            assertThat(table.of(Integer.MAX_VALUE, Set.of()).kind()).isEqualTo(Kind.UNSURE);
        } finally {
            job.descendants().forEach(ProcessHandle::destroyForcibly);
            job.destroyForcibly();
            strayed.destroyForcibly();
        }
    }

    private static GpuSample.Builder using(int memoryMb) {
        return GpuSample.newBuilder().setGpuId("card-0").setUsedMemoryMb(memoryMb);
    }

    private String verdict(GpuSample.Builder gpu, List<AttemptStatus> running) {
        Machine.Snapshot machine = new Machine.Snapshot(
                NodeRecord.newBuilder().addGpus(device).build(),
                NodeSample.newBuilder().addGpus(gpu).build(),
                List.of(device));
        GpuSample judged = outsiders.judge(machine, running).getGpus(0);
        assertThat(judged.getProcessesList()).isEmpty();
        return judged.getOutsider();
    }
}
