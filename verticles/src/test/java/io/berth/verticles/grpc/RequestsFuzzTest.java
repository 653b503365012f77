package io.berth.verticles.grpc;

import static io.berth.testing.Guard.valueOrRefusal;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.WireFormat;
import io.berth.api.BerthException;
import io.berth.api.v1.ArrayRange;
import io.berth.api.v1.Script;
import io.berth.api.v1.ScriptSettings;
import io.berth.api.v1.SubmitRequest;
import io.berth.testing.Damage;
import io.vertx.core.buffer.Buffer;
import io.vertx.grpc.common.GrpcMessage;
import java.io.IOException;
import java.util.Arrays;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class RequestsFuzzTest {
    private static final int LIMIT = 1000;
    private static final byte[] REQUEST = SubmitRequest.newBuilder()
            .addArgv("python")
            .setGpus(0.5)
            .putEnv("A", "1")
            .setArray(ArrayRange.newBuilder().addIndices(1).addIndices(300))
            .setScript(
                    Script.newBuilder().setSettings(ScriptSettings.newBuilder().setTasks(4)))
            .build()
            .toByteArray();

    @Property(seed = "1")
    void bytesAreAWholeRequestOrAreRefused(@ForAll("requests") byte[] bytes) {
        valueOrRefusal(BerthException.class, () -> parse(bytes))
                .ifPresent(request -> assertThat(parse(request.toByteArray())).isEqualTo(request));
    }

    @Provide
    Arbitrary<byte[]> requests() {
        return Damage.toBytes(REQUEST);
    }

    @Example
    void groupsNestedWithoutEndAreRefused() {
        byte[] openings = new byte[100_000];
        Arrays.fill(openings, (byte) (1 << 3 | WireFormat.WIRETYPE_START_GROUP));

        assertThat(valueOrRefusal(BerthException.class, () -> parse(openings))).isEmpty();
    }

    @Property(seed = "1")
    void compressedRequestComesOutAsItWentInOrIsRefused(@ForAll("compressed") byte[] bytes) {
        valueOrRefusal(
                        BerthException.class,
                        () -> new Requests(LIMIT).unpack(GrpcMessage.message("gzip", Buffer.buffer(bytes))))
                .ifPresent(inflated -> assertThat(inflated).isEqualTo(REQUEST));
    }

    @Provide
    Arbitrary<byte[]> compressed() throws IOException {
        return Damage.toBytes(RequestsTest.gzip(REQUEST), RequestsTest.gzip(new byte[LIMIT + 1]));
    }

    private static SubmitRequest parse(byte[] bytes) {
        return Requests.parse(SubmitRequest.getDefaultInstance(), bytes);
    }
}
