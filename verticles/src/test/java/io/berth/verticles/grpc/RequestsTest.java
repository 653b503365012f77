package io.berth.verticles.grpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.vertx.core.buffer.Buffer;
import io.vertx.grpc.common.GrpcMessage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

class RequestsTest {
    private final Requests requests = new Requests(1000);

    @Test
    void compressedRequestIsHeldToTheLimitOnceInflated() throws IOException {
        assertThat(requests.unpack(gzipped(1000))).hasSize(1000);
        assertThatThrownBy(() -> requests.unpack(gzipped(1001))).hasMessageStartingWith("TOO_LARGE");
        assertThatThrownBy(() -> requests.unpack(GrpcMessage.message("gzip", Buffer.buffer("not gzip"))))
                .hasMessageStartingWith("BAD_REQUEST");
    }

    private static GrpcMessage gzipped(int size) throws IOException {
        return GrpcMessage.message("gzip", Buffer.buffer(gzip(new byte[size])));
    }

    static byte[] gzip(byte[] content) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (GZIPOutputStream gzip = new GZIPOutputStream(bytes)) {
            gzip.write(content);
        }
        return bytes.toByteArray();
    }
}
