package io.berth.verticles.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.Message;
import io.berth.api.BerthException;
import io.berth.api.v1.CancelJobResponse;
import io.berth.api.v1.ListJobsRequest;
import io.berth.api.v1.SubmitBatchRequest;
import io.berth.api.v1.SubmitRequest;
import io.vertx.core.buffer.Buffer;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProtoJsonTest {
    private static final String VALID =
            "{\"argv\": [\"a\", \"é\"], \"gpus\": 0.5, \"memory_mb\": 1e3, \"env\": {\"A\": \"b\"}, \"array\": {\"last\": \"9\"}, \"output\": \"L28=\", \"hold\": true}";

    @Test
    void bothSpellingsOfAFieldAreReadAndZeroValuesArePrinted() {
        assertThat(read("{\"memoryMb\": 1000}").getMemoryMb())
                .isEqualTo(read(VALID).getMemoryMb())
                .isEqualTo(1000);
        assertThat(new ProtoJson().print(CancelJobResponse.getDefaultInstance()))
                .isEqualTo("{\"alreadyEnded\":false}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {"comand": "true"}                  | no field 'comand'. Did you mean 'command'?
            {"gpus": "two"}                     | 'gpus' must be a number, got "two"
            {"memoryMb": -1}                    | 'memoryMb' must be a whole number from 0
            {"memoryMb": 1e999999999}           | 'memoryMb' must be a whole number from 0
            {"priority": "1e-999999999"}        | 'priority' must be a whole number
            {"argv": "true"}                    | 'argv' must be a list
            {"memoryMb": 1, "memory_mb": 2}     | gives a field twice
            {"output": "/tmp/out.log"}          | 'output' must be base64
            {"array": {"lats": 3}}              | no field 'array.lats'. Did you mean 'last'?
            {"env": ["A=1"]}                    | 'env' must be an object
            {'command': 'true'}                 | not valid JSON at line 1 column 3
            {"command": "true"} x               | not valid JSON
            {"command": "true",}                | not valid JSON
            ``                                  | not valid JSON
            ["true"]                            | must be a JSON object
            """)
    void faultIsNamed(String json, String complaint) {
        assertThatThrownBy(() -> read(json)).hasMessageContainingAll("BAD_REQUEST", complaint);
    }

    @Test
    void faultInAListIsNamedWithItsPlace() {
        assertThatThrownBy(
                        () -> read(SubmitBatchRequest.getDefaultInstance(), "{\"requests\": [{}, {\"gpus\": \"x\"}]}"))
                .hasMessageContaining("'requests[1].gpus' must be a number");
        assertThatThrownBy(() -> read(ListJobsRequest.getDefaultInstance(), "{\"states\": [\"running\"]}"))
                .hasMessageContaining("'states[0]' must be one of QUEUED, RUNNING,");
    }

    @Test
    void deepNestingIsRefusedBeforeItIsBuilt() {
        assertThatThrownBy(() -> read("[".repeat(1_000_000)))
                .hasMessage("TOO_LARGE: the request is nested more than 32 deep.");
    }

    @Test
    void damagedRequestIsReadOrRefusedAndNeverThrowsAnythingElse() {
        Random random = new Random(1);
        int refused = 0;
        for (int round = 0; round < 3000; round++) {
            byte[] bytes = VALID.getBytes(UTF_8);
            random.ints(1 + random.nextInt(2), 0, bytes.length)
                    .forEach(at -> bytes[at] = bytes[random.nextInt(bytes.length)]);
            try {
                ProtoJson.toRequest(SubmitRequest.getDefaultInstance(), ProtoJson.read(Buffer.buffer(bytes)));
            } catch (BerthException refusal) {
                refused++;
            }
        }
        assertThat(refused).isBetween(1000, 2999);
    }

    private static SubmitRequest read(String json) {
        return read(SubmitRequest.getDefaultInstance(), json);
    }

    private static <Q extends Message> Q read(Q prototype, String json) {
        return ProtoJson.toRequest(prototype, ProtoJson.read(Buffer.buffer(json)));
    }
}
