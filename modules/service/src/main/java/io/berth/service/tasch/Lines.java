package io.berth.service.tasch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;

/** Cuts one stream of a log into lines of text, however its bytes arrive. A progress bar's redrawing is a line too. */
final class Lines {
    static final int LONGEST_BYTES = 64 << 10;
    private static final int LONGEST_CONTINUATION_BYTES = 3;

    private final ByteArrayOutputStream open = new ByteArrayOutputStream();
    private boolean afterCarriageReturn;

    /** The lines that these bytes complete, without their ends. */
    List<String> add(ByteString bytes) {
        List<String> lines = new ArrayList<>();
        for (byte next : bytes.toByteArray()) {
            if (next == '\n' && !afterCarriageReturn) {
                lines.add(take());
            } else if (next == '\n' || next == '\r') {
                lines.addAll(flush());
            } else {
                if (isFullBefore(next)) {
                    lines.add(take());
                }
                open.write(next);
            }
            afterCarriageReturn = next == '\r';
        }
        return lines;
    }

    /** The line that is still open, if there is one. */
    List<String> flush() {
        return open.size() == 0 ? List.of() : List.of(take());
    }

    /** A long line is cut between two characters, unless it is not UTF-8. */
    private boolean isFullBefore(byte next) {
        boolean continuation = (next & 0xC0) == 0x80;
        return open.size() >= LONGEST_BYTES + (continuation ? LONGEST_CONTINUATION_BYTES : 0);
    }

    private String take() {
        String line = open.toString(UTF_8);
        open.reset();
        return line;
    }
}
