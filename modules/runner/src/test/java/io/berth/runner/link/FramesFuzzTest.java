package io.berth.runner.link;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.berth.api.Ids;
import io.berth.api.records.AttemptStatus;
import io.berth.runner.wire.Report;
import io.berth.testing.Damage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class FramesFuzzTest {
    private static final Report CHANGED = Report.newBuilder()
            .setChanged(AttemptStatus.newBuilder()
                    .setId(Ids.attempt(7, 0, 1))
                    .setPid(42)
                    .setNote("a note"))
            .build();

    private static final int FRAME_BYTES = Integer.BYTES + CHANGED.getSerializedSize();

    @Property(seed = "1", tries = 500)
    void framesBeforeTheDamageArriveAndTheRestIsAMessageOrABrokenLink(@ForAll("streams") byte[] bytes)
            throws IOException {
        Path stream = Files.write(Files.createTempFile("frames", ""), bytes);
        List<Report> received = new ArrayList<>();
        try (Connection connection =
                Connection.over(FileChannel.open(stream, StandardOpenOption.DELETE_ON_CLOSE), noWriter -> {})) {
            assertThatIOException().isThrownBy(() -> {
                while (received.size() <= bytes.length) {
                    received.add(connection.receive(Report.parser()));
                }
            });
        }

        int damagedAt = Arrays.mismatch(bytes, frames());
        int whole = (damagedAt < 0 ? bytes.length : damagedAt) / FRAME_BYTES;
        assertThat(received.subList(0, whole)).isEqualTo(Collections.nCopies(whole, CHANGED));
    }

    @Provide
    Arbitrary<byte[]> streams() {
        return Damage.toBytes(frames());
    }

    private static byte[] frames() {
        byte[] bytes = new byte[3 * FRAME_BYTES];
        for (ByteBuffer frames = ByteBuffer.wrap(bytes); frames.hasRemaining(); ) {
            frames.putInt(CHANGED.getSerializedSize()).put(CHANGED.toByteArray());
        }
        return bytes;
    }
}
