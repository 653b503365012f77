package io.berth.service.submission;

import static io.berth.testing.Guard.valueOrRefusal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.TextFormat;
import io.berth.api.BerthException;
import io.berth.api.Limits;
import io.berth.api.records.JobRecord;
import io.berth.api.records.JobSpec;
import io.berth.api.records.Resources;
import io.berth.api.v1.SubmitRequest;
import io.berth.service.calls.Caller;
import io.berth.testing.Damage;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** Anyone who may submit can send any request. It becomes a record within the limits, or is refused. */
class SubmissionsFuzzTest {
    private static final List<SubmitRequest> SAMPLES = Stream.of(
                    "",
                    "argv: ['python', 'a.py'] gpus: 0.5 cwd: '/w' env {key: 'A' value: '1'} after: '7' retries: 2",
                    "command: 'true' array {first: 1 last: 9 step: 2} max_running: 2 output: '/o/{index}'",
                    "command_lines: 'a\\nb\\n' name: 'n' cron: '0 3 * * *' caller {directory: '/w' environment: 'A=1'}",
                    "raw_argv: 'x' nodes: 2 master_port: 29500 force_gpus: 1 warning_signal: 'USR1' warning_seconds: 9",
                    "script {text: '#SBATCH -N 2 --gpus=2 -t 10 -o o\\nsrun a\\n'} caller {directory: '/w'}",
                    "script {text: '#PBS -t 1-4 -l nodes=1:ppn=2\\na\\n' file: 'a.sh'} caller {directory: '/w'}",
                    "script {text: 'true\\n' settings {dialect: SLURM tasks: 4 stdout_path: '/o/%j'}} nodes: 2")
            .map(SubmissionsFuzzTest::request)
            .toList();

    @Property(seed = "1", tries = 3000)
    void requestIsARecordWithinTheLimitsOrIsRefused(@ForAll("requests") SubmitRequest request, @ForAll boolean admin) {
        valueOrRefusal(BerthException.class, () -> record(request, admin)).ifPresent(job -> {
            JobSpec spec = job.getSpec();
            assertThat(spec.getArgvList())
                    .isNotEmpty()
                    .noneMatch(word -> word.toStringUtf8().contains("\0"));
            assertThat(spec.getTaskCount()).isBetween(1, Limits.TASKS);
            assertThat(spec.getRetries()).isBetween(0, Limits.RETRIES);
            assertThat(spec.getName().codePoints().count()).isLessThanOrEqualTo(Limits.NAME_CHARACTERS);
            assertThat(job.getPriority()).isBetween(-Limits.PRIORITY_MAGNITUDE, Limits.PRIORITY_MAGNITUDE);
            Resources needs = spec.getResources();
            assertThat(needs.getGpuCount()).isBetween(needs.getForcedGpusCount(), Limits.GPUS);
            assertThat(List.of(needs.getCpuMillis(), needs.getMemoryMb(), needs.getGpuMemoryMb()))
                    .allMatch(amount -> amount >= 0);
            assertThat(List.of(job.getWalltimeMs(), spec.getDelayMs(), spec.getWarningMs()))
                    .allMatch(ms -> ms >= 0);
            assertThat(admin || (job.getUser().equals("ada") && spec.getHerePid() == 0))
                    .isTrue();
        });
    }

    /** With other values in a few fields, or with damage to its bytes that leaves it a message. */
    @Provide
    Arbitrary<SubmitRequest> requests() {
        Arbitrary<String> texts =
                Damage.toText("a", "42", "/w/{index}", "A=1", "a\n", "SIGUSR1", "#BERTH --gpus 2\na\n");
        Arbitrary<SubmitRequest> changed = Combinators.combine(
                        Arbitraries.of(SAMPLES), texts.list().ofMaxSize(4), Arbitraries.longs())
                .as((sample, values, seed) -> {
                    Random random = new Random(seed);
                    SubmitRequest.Builder request = sample.toBuilder();
                    values.forEach(text -> setAnyField(request, text, random));
                    return request.build();
                });
        Arbitrary<SubmitRequest> damaged = Damage.toBytes(
                        SAMPLES.stream().map(Message::toByteArray).toArray(byte[][]::new))
                .map(SubmissionsFuzzTest::parsed)
                .filter(Optional::isPresent)
                .map(Optional::get);
        return Arbitraries.oneOf(List.of(changed, changed, damaged));
    }

    @Example
    void samplesAreSound() {
        assertThat(SAMPLES.subList(1, SAMPLES.size()))
                .allSatisfy(
                        sample -> assertThat(record(sample, false).getOwner()).isEqualTo("ada"));
    }

    @Example
    void pathOfAScriptsOutputIsBounded() {
        String script = "script {text: 'true\\n' settings {stdout_path: '/%s'}}";

        assertThat(record(request(script.formatted("o".repeat(4095))), false)
                        .getSpec()
                        .getScript()
                        .getSettings()
                        .getStdoutPath())
                .hasSize(4096);
        assertThatThrownBy(() -> record(request(script.formatted("o".repeat(4096))), false))
                .isInstanceOf(BerthException.class)
                .hasMessageContaining("4096");
    }

    private static JobRecord record(SubmitRequest request, boolean admin) {
        SubmitRequest read = ScriptRequests.read(request).requests().get(0);
        return Submissions.check(new Caller("ada", admin, Caller.Proof.USER_TOKEN), read, "n1")
                .getDraft()
                .getJob();
    }

    private static void setAnyField(Message.Builder message, String text, Random random) {
        FieldDescriptor field = oneOf(message.getDescriptorForType().getFields(), random);
        Object value = switch (field.getJavaType()) {
            case INT -> oneOf(List.of(0, 1, 2, -1, 257, 1024, 65_536, Integer.MAX_VALUE, Integer.MIN_VALUE), random);
            case DOUBLE ->
                oneOf(List.of(0.0, 1e-9, 0.5, 1.5, 8.0, -1.0, 1e300, Double.NaN, Double.POSITIVE_INFINITY), random);
            case BOOLEAN -> true;
            case STRING -> text;
            case BYTE_STRING -> ByteString.copyFromUtf8(text);
            case ENUM -> field.getEnumType().findValueByNumberCreatingIfUnknown(random.nextInt(6));
            case MESSAGE -> {
                Message.Builder inner = field.isRepeated()
                        ? message.newBuilderForField(field)
                        : ((Message) message.getField(field)).toBuilder();
                setAnyField(inner, text, random);
                yield inner.build();
            }
            default -> throw new AssertionError("there are no values for " + field.getFullName());
        };
        if (field.isRepeated()) {
            message.addRepeatedField(field, value);
        } else {
            message.setField(field, value);
        }
    }

    private static <T> T oneOf(List<T> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static Optional<SubmitRequest> parsed(byte[] bytes) {
        try {
            return Optional.of(SubmitRequest.parseFrom(bytes));
        } catch (InvalidProtocolBufferException refusedByTheTransport) {
            return Optional.empty();
        }
    }

    private static SubmitRequest request(String text) {
        try {
            return TextFormat.parse(text, SubmitRequest.class);
        } catch (TextFormat.ParseException e) {
            throw new AssertionError(e);
        }
    }
}
