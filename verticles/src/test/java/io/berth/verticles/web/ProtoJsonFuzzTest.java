package io.berth.verticles.web;

import static io.berth.testing.Guard.promptly;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.BerthException;
import io.berth.api.v1.SubmitRequest;
import io.berth.testing.Damage;
import io.vertx.core.buffer.Buffer;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class ProtoJsonFuzzTest {
    @Property(seed = "1", tries = 2000)
    void bodyIsARequestThatReadsBackOrIsRefusedBriefly(@ForAll("bodies") byte[] body) {
        promptly(() -> {
            SubmitRequest request;
            try {
                request = read(Buffer.buffer(body));
            } catch (BerthException refusal) {
                assertThat(refusal.sentence()).hasSizeBetween(1, 1000).doesNotContain("Exception");
                return;
            }
            assertThat(read(Buffer.buffer(new ProtoJson().print(request))).toByteString())
                    .isEqualTo(request.toByteString());
        });
    }

    @Provide
    Arbitrary<byte[]> bodies() {
        return Damage.toBytes(
                "{\"argv\": [\"a\", \"\\u00e9\"], \"gpus\": 0.5, \"memory_mb\": 8, \"priority\": \"-3\", \"hold\": true}",
                "{\"env\": {\"A\": \"1\"}, \"rawArgv\": [\"YQ==\"], \"array\": {\"indices\": [1, 2]}, \"cpus\": null}",
                "{\"script\": {\"text\": \"a\\n\", \"settings\": {\"dialect\": \"SLURM\", \"tasks\": 4}}}",
                "{\"script\": {\"settings\": {\"dialect\": 2}}, \"cpus\": \"1.5\"}");
    }

    private static SubmitRequest read(Buffer body) {
        return ProtoJson.toRequest(SubmitRequest.getDefaultInstance(), ProtoJson.read(body));
    }
}
