package io.berth.verticles.worker;

import static com.google.protobuf.ByteString.copyFromUtf8;
import static io.berth.verticles.worker.Fixtures.gpu;
import static io.berth.verticles.worker.Fixtures.share;
import static io.berth.verticles.worker.Fixtures.whole;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.berth.api.Ids;
import io.berth.api.bus.Launch;
import io.berth.api.records.ArraySpec;
import io.berth.api.records.GpuDevice;
import io.berth.api.records.GpuShare;
import io.berth.api.records.JobSpec;
import io.berth.hardware.Machine;
import io.berth.runner.wire.Limits;
import io.berth.runner.wire.Output;
import io.berth.runner.wire.ProcessSpec;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ProcessSpecsTest {
    private final JobSpec.Builder job =
            JobSpec.newBuilder().setCallerDirectory(copyFromUtf8("/home/ada")).setCallerOs("linux");
    private List<ByteString> callersVariables = bytes("PATH=/ada/bin");
    private Machine.Snapshot machine = Fixtures.MACHINE;

    @Test
    void aRanksVariablesOverrideTheSubmittersAndCoverTorchrun() {
        Launch.Builder rank = Fixtures.rank(7, 2, 29_501, Fixtures.whole(0), Fixtures.whole(1)).toBuilder();
        rank.getSpecBuilder().addVariables(ByteString.copyFromUtf8("RANK=9"));

        assertThat(Fixtures.variablesOf(Fixtures.SPECS.of(rank.build(), Fixtures.MACHINE)))
                .doesNotContain("RANK=9")
                .contains(
                        "RANK=2",
                        "NODE_RANK=2",
                        "LOCAL_RANK=0",
                        "WORLD_SIZE=3",
                        "NNODES=3",
                        "NPROC_PER_NODE=2",
                        "MASTER_ADDR=10.0.0.1",
                        "MASTER_PORT=29501",
                        "BERTH_HOSTS=10.0.0.1,10.0.0.2,10.0.0.3",
                        "PET_NNODES=3",
                        "PET_NODE_RANK=2",
                        "PET_NPROC_PER_NODE=2",
                        "PET_MASTER_ADDR=10.0.0.1",
                        "PET_MASTER_PORT=29501");
    }

    @Test
    void torchrunStartsOneProcessOnARankWithNoGpu() {
        assertThat(Fixtures.variablesOf(Fixtures.SPECS.of(Fixtures.rank(7, 1, 29_500), Fixtures.MACHINE)))
                .contains("NPROC_PER_NODE=0", "PET_NPROC_PER_NODE=1");
    }

    @Test
    void aFreshDirectoryIsRefusedWhileAnotherNodeMayHaveTheCallers() {
        Launch.Builder launch = Fixtures.launch(1).toBuilder();
        launch.getSpecBuilder().setCallerDirectory(ByteString.copyFromUtf8("/home/ada"));
        assertThat(Fixtures.SPECS
                        .of(launch.build(), Fixtures.MACHINE)
                        .getFallback()
                        .getRefusal())
                .isEmpty();

        launch.setMayFallBack(false);

        assertThat(Fixtures.SPECS
                        .of(launch.build(), Fixtures.MACHINE)
                        .getFallback()
                        .getRefusal())
                .isEqualTo("n1 has no /home/ada");
    }

    @Test
    void aJobGetsItsCallersPlaceThenItsOwnVariablesThenBerths() {
        callersVariables = bytes("A=caller", "B=\u00ff=", "no equals sign", "BERTH_JOB_ID=1", "BERTH_GPU_FRACTION=0.5");
        job.addAllVariables(bytes("A=named", "CUDA_VISIBLE_DEVICES=0"));

        ProcessSpec process = spec();

        assertThat(process.getDirectory()).isEqualTo(copyFromUtf8("/home/ada"));
        assertThat(text(process.getEnvironmentList()))
                .containsExactlyInAnyOrder(
                        "A=named",
                        "B=\u00ff=",
                        "PYTHONUNBUFFERED=1",
                        "BERTH_JOB_ID=42",
                        "BERTH_TASK_INDEX=7",
                        "BERTH_ATTEMPT=2",
                        "BERTH_NODE=n1",
                        "BERTH_GPU_IDS=",
                        "CUDA_VISIBLE_DEVICES=");
    }

    @Test
    void aJobFromAnotherSystemGetsAFreshDirectoryAndTheNodesVariablesButNotItsToken() {
        job.setCallerOs("darwin");

        ProcessSpec process = spec();

        assertThat(process.getDirectory()).isEmpty();
        assertThat(process.getFallback().getDirectory()).isEqualTo(copyFromUtf8("/berth/work/42.7"));
        assertThat(text(process.getFallback().getEnvironmentList()))
                .contains("PATH=/node/bin")
                .noneMatch(variable -> variable.contains("secret"));
    }

    @Test
    void memoryIsALimitOnlyIfTheUserGaveIt() {
        Launch.Builder launch = Fixtures.launch(1).toBuilder();
        launch.getGrantBuilder().setCpuMillis(2500).setMemoryMb(512);
        assertThat(Fixtures.SPECS.of(launch.build(), machine).getLimits())
                .isEqualTo(Limits.newBuilder().setCpuMillis(2500).build());

        launch.getSpecBuilder().getResourcesBuilder().setMemoryIsLimit(true);

        assertThat(Fixtures.SPECS.of(launch.build(), machine).getLimits().getMemoryMb())
                .isEqualTo(512);
    }

    @Test
    void aNamedDirectoryHasNoFallback() {
        job.setCwd(copyFromUtf8("/data"));

        assertThat(spec())
                .returns(copyFromUtf8("/data"), ProcessSpec::getDirectory)
                .returns(false, ProcessSpec::hasFallback);
    }

    @Test
    void placeholdersAreFilledInButNotTheShellsOwn() {
        job.addAllArgv(bytes("-n={gpus}{gpus}", "{index}", "${gpus} ${index} {id} {} $1 \\ \u00ff"));

        assertThat(text(spec(whole(0), whole(1)).getArgvList()))
                .containsExactly("-n=22", "{index}", "${gpus} ${index} {id} {} $1 \\ \u00ff");
        job.setArray(ArraySpec.getDefaultInstance());
        assertThat(text(spec().getArgvList())).startsWith("-n=00", "7");
    }

    @Test
    void cardsAreBoundInTheGrantsOrderAndOnlyAShareHasAFraction() {
        assertThat(text(spec(whole(2), whole(0)).getEnvironmentList()))
                .contains("CUDA_VISIBLE_DEVICES=2,0", "BERTH_GPU_IDS=2,0")
                .noneMatch(variable -> variable.startsWith("BERTH_GPU_FRACTION"));
        assertThat(text(spec(share(1, 250_000)).getEnvironmentList()))
                .contains("CUDA_VISIBLE_DEVICES=1", "BERTH_GPU_FRACTION=0.25");
    }

    @Test
    void cardsThatAreNotOfferedAreStillCountedAndHidden() {
        List<GpuDevice> installed = List.of(gpu(0, "amd"), gpu(1, "nvidia"), gpu(2, "nvidia"));
        machine = Fixtures.machine(installed.subList(2, 3), installed);

        assertThat(text(spec(whole(2)).getEnvironmentList()))
                .contains("CUDA_VISIBLE_DEVICES=1", "HIP_VISIBLE_DEVICES=-1", "BERTH_GPU_IDS=2");
        assertThat(text(spec().getEnvironmentList())).contains("CUDA_VISIBLE_DEVICES=", "HIP_VISIBLE_DEVICES=-1");
    }

    @Test
    void anOutputIsSharedByAttemptsUnlessItNamesThem() {
        job.setOutput(copyFromUtf8("/runs/{id}/{index}.{gpus}"));
        assertThat(spec().getOutput())
                .returns(copyFromUtf8("/runs/42/7.{gpus}"), Output::getPath)
                .returns(true, Output::getSharedByAttempts);

        job.setOutput(copyFromUtf8("/runs/{attempt}"));
        assertThat(spec().getOutput())
                .returns(copyFromUtf8("/runs/2"), Output::getPath)
                .returns(false, Output::getSharedByAttempts);
    }

    @Test
    void aHereJobIsHeldForItsCallerWithItsBindingAndWarning() {
        job.setHerePid(77).setWarningSignal("USR1").setWarningMs(300);

        ProcessSpec process = spec(whole(1));

        assertThat(process.getHere().getPid()).isEqualTo(77);
        assertThat(process.getHere().getSubmitTime()).isEqualTo(1234);
        assertThat(process)
                .returns(false, ProcessSpec::hasFallback)
                .returns("USR1", ProcessSpec::getWarningSignal)
                .returns(300L, ProcessSpec::getWarningMs);
        assertThat(text(process.getEnvironmentList())).contains("PATH=/ada/bin", "CUDA_VISIBLE_DEVICES=1");
    }

    private ProcessSpec spec(GpuShare... gpus) {
        Launch.Builder launch = Fixtures.launch(42, gpus).toBuilder()
                .setId(Ids.attempt(42, 7, 2))
                .setSpec(job)
                .setSubmitTime(1234);
        launch.getEnvironmentBuilder().addAllVariables(callersVariables);
        return Fixtures.SPECS.of(launch.build(), machine);
    }

    private static List<ByteString> bytes(String... words) {
        return Stream.of(words)
                .map(word -> ByteString.copyFrom(word, ISO_8859_1))
                .toList();
    }

    private static List<String> text(List<ByteString> words) {
        return words.stream().map(word -> word.toString(ISO_8859_1)).toList();
    }
}
