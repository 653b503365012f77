package io.berth.service.submission;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.TextFormat;
import io.berth.api.bus.SubmitJob;
import io.berth.api.records.JobDraft;
import io.berth.api.v1.SubmitRequest;
import io.berth.service.calls.Caller;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ResubmissionsTest {
    private static final Caller ADA = new Caller("ada", false, Caller.Proof.USER_TOKEN);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "argv: ['python', 'a b'] name: 'n' priority: 3 gpus: 2 gpu_model: 'a100' force_gpus: [1] prefer_gpus: [2] exclusive: true cwd: '/d' retries: 0",
                "command: 'true' gpus: 0.333 cpus: 0 memory_mb: 9 require: 'true' prefer: 'false' walltime_seconds: 60 warning_signal: 'usr1' warning_seconds: 5",
                "command: 'true' gpu_memory_mb: 4096 array { first: 3 last: 20 step: 5 } max_running: 2 output: '/o/{index}' env { key: 'A' value: 'b=c' }",
                "command_lines: 'a\\nb\\n' gpu_slot: true max_running: 1 caller { directory: '/h' os: 'linux' environment: 'HOME=/h' }",
                "script { file: 'a.sh' text: 'true' settings { dialect: SLURM tasks: 2 stdout_path: '%j' } } argv: 'x' array { indices: [1, 4] }",
                "script { raw_text: '\\377' settings { } } raw_argv: '\\377'",
                "raw_argv: '\\377' raw_shell: true raw_cwd: '/\\377' raw_env: 'A=\\377' nodes: 2 master_port: 1234"
            })
    void submittingItAgainMakesTheSameJob(String request) throws TextFormat.ParseException {
        SubmitJob original = Submissions.check(ADA, TextFormat.parse(request, SubmitRequest.class), "node");

        assertThat(Submissions.check(ADA, Resubmissions.of(ADA, original.getDraft()), "node"))
                .isEqualTo(original);
    }

    @ParameterizedTest
    @CsvSource({"ad.gpu_count > 0, 512", "ad.total_memory_mb >= 512, 0"})
    void memoryThatWasNoLimitIsLeftToTheRequirementOnlyIfThatReservesSome(String requirement, int askedMb) {
        SubmitRequest request = SubmitRequest.newBuilder()
                .setCommand("true")
                .setRequire(requirement)
                .build();
        JobDraft.Builder stored = Submissions.check(ADA, request, "node").getDraft().toBuilder();
        stored.getJobBuilder().getSpecBuilder().getResourcesBuilder().setMemoryMb(512);

        assertThat(Resubmissions.of(ADA, stored.build()))
                .returns(askedMb, SubmitRequest::getMemoryMb)
                .returns(askedMb == 0, SubmitRequest::getReserveFromRequire);
    }

    @Test
    void variablesAreForTheOwnerAloneAndTheRestForAnAdminToo() throws TextFormat.ParseException {
        String request =
                "command: 'train' env { key: 'A' value: 'hunter2' } caller { directory: '/h' environment: 'B=hunter2' }";
        JobDraft draft = Submissions.check(ADA, TextFormat.parse(request, SubmitRequest.class), "node")
                .getDraft();

        assertThat(Resubmissions.of(new Caller("root", true, Caller.Proof.OWNER_TOKEN), draft)
                        .toString())
                .contains("train")
                .doesNotContain("hunter2");
    }
}
