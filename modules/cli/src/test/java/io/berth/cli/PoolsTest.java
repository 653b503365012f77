package io.berth.cli;

import static io.berth.cli.StandInNode.answer;
import static io.berth.cli.StandInNode.refuse;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Timestamp;
import io.berth.api.ErrorCode;
import io.berth.api.v1.ListPoolsResponse;
import io.berth.api.v1.Pilot;
import io.berth.api.v1.Pool;
import io.berth.api.v1.PoolState;
import io.berth.api.v1.ResumePoolRequest;
import io.berth.api.v1.ResumePoolResponse;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PoolsTest extends CommandFixture {
    private static final Timestamp THEN =
            Timestamp.newBuilder().setSeconds(1_700_000_000).build();
    private static final Pool HPC = Pool.newBuilder()
            .setName("hpc")
            .setKind("slurm")
            .setNode("login")
            .setState(PoolState.PAUSED)
            .setReason("5 pilots failed")
            .setMaxWorkers(4)
            .setCpus(8)
            .setGpus(1)
            .setMemoryMb(32768)
            .setWalltimeSeconds(14_400)
            .setLastError("sbatch: error: invalid account\r\nlab ACTIVE \033[2J\n")
            .setLastErrorTime(THEN)
            .addPilots(Pilot.newBuilder()
                    .setName("hpc-1")
                    .setBatchId("4711")
                    .setStage(Pilot.Stage.JOINED)
                    .setSubmitTime(THEN))
            .addPilots(Pilot.newBuilder().setName("hpc-2").setStage(Pilot.Stage.SUBMITTING))
            .build();
    private static final Pool LAB = Pool.newBuilder()
            .setName("lab")
            .setKind("ssh")
            .setNode("login")
            .setState(PoolState.ACTIVE)
            .setMaxWorkers(2)
            .build();

    @Test
    void poolsComeWithTheirPilotsAndTheBatchSystemsOwnWords() {
        serve(HPC, LAB);

        assertThat(berth("pools").stdout().replaceAll("\\d+d[\\dhms]*", "LONG")).isEqualTo("""
                NAME  STATE   KIND   NODE   PILOTS  CPUS  MEMORY  GPUS  WALLTIME  REASON
                ----  ------  -----  -----  ------  ----  ------  ----  --------  ------
                hpc   PAUSED  slurm  login  2/4     8     32G     1     4h        5 pilots failed
                lab   ACTIVE  ssh    login  0/2     -     -       -     -         -

                PILOT  STAGE       POOL  BATCH_ID  AGE
                -----  ----------  ----  --------  ---
                hpc-1  JOINED      hpc   4711      LONG
                hpc-2  SUBMITTING  hpc   -         -

                Last error of hpc, LONG ago:
                  sbatch: error: invalid account
                  lab ACTIVE \\x1b[2J
                """);
    }

    @Test
    void jsonHasEveryFieldOfAPoolAndAPilot() {
        serve(HPC, LAB);

        String json = berth("pools", "--json").stdout();

        assertThat(Stream.of(Pool.getDescriptor(), Pilot.getDescriptor())
                        .flatMap(message -> message.getFields().stream()))
                .allSatisfy(field -> assertThat(json).contains("\"" + field.getName() + "\": "));
        assertThat(json)
                .contains(
                        "\"state\": \"PAUSED\"",
                        "\"stage\": \"JOINED\"",
                        "\"batch_id\": \"4711\"",
                        "\"last_error_time\": \"2023-11-14T22:13:20Z\"",
                        "\"last_error_time\": null",
                        "\"pilots\": []");
    }

    @Test
    void withNoPoolTheSettingIsNamed() {
        serve();

        assertThat(berth("pools").stderr()).contains("the setting `pools`");
        assertThat(berth("pools", "--json")).isEqualTo(new Result(0, "[]\n", ""));
    }

    @Test
    void resumingNamesThePoolAndPassesOnARefusal() {
        node.on(
                "ResumePool",
                refuse(ErrorCode.NOT_FOUND, "there is no pool named 'hcp'."),
                answer(ResumePoolResponse.getDefaultInstance()));

        assertThat(berth("pools", "resume", "hcp"))
                .isEqualTo(new Result(1, "", "berth: NOT_FOUND: there is no pool named 'hcp'.\n"));
        assertThat(berth("pools", "resume", "hpc")).isEqualTo(new Result(0, "hpc resumed\n", ""));
        assertThat(berth("pools", "resume", "hpc", "--json").stdout())
                .contains("\"name\": \"hpc\"", "\"resumed\": true");
        assertThat(node.requests("ResumePool", ResumePoolRequest.parser()))
                .extracting(ResumePoolRequest::getName)
                .containsExactly("hcp", "hpc", "hpc");
    }

    private void serve(Pool... pools) {
        node.on(
                "ListPools",
                answer(ListPoolsResponse.newBuilder()
                        .addAllPools(List.of(pools))
                        .build()));
    }
}
