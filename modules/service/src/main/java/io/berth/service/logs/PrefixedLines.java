package io.berth.service.logs;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.protobuf.ByteString;
import java.io.ByteArrayOutputStream;
import java.util.OptionalInt;

/**
 * One stream that several ranks write to. Each line begins with its rank, and so does each redrawing of a line after a
 * carriage return. A line that one rank has left open is ended before another's begins.
 */
final class PrefixedLines {
    static final int NOBODY = -1;
    private static final ByteString LINE_FEED = ByteString.copyFromUtf8("\n");

    private int openRank;

    PrefixedLines(int openRank) {
        this.openRank = openRank;
    }

    /** How much of the start can be shown: up to the last line feed, or the last redrawing, whichever is later. */
    static int completeLength(byte[] bytes) {
        for (int at = bytes.length - 1; at >= 0; at--) {
            if (bytes[at] == '\n') {
                return at + 1;
            }
            if (beginsRedrawing(bytes, at)) {
                return at;
            }
        }
        return 0;
    }

    OptionalInt openRank() {
        return openRank == NOBODY ? OptionalInt.empty() : OptionalInt.of(openRank);
    }

    /** What to send for these bytes of a rank's. */
    ByteString add(int rank, byte[] bytes) {
        if (bytes.length == 0) {
            return ByteString.EMPTY;
        }
        byte[] prefix = ("[" + rank + "] ").getBytes(US_ASCII);
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        if (openRank != NOBODY && openRank != rank) {
            text.write('\n');
        }
        boolean atStart = openRank != rank;
        for (int at = 0; at < bytes.length; at++) {
            boolean redrawing = beginsRedrawing(bytes, at);
            if (atStart && !redrawing) {
                text.writeBytes(prefix);
            }
            text.write(bytes[at]);
            atStart = redrawing || bytes[at] == '\n';
        }
        openRank = atStart ? NOBODY : rank;
        return ByteString.copyFrom(text.toByteArray());
    }

    /** What to send when a rank has no more to say. */
    ByteString end(int rank) {
        if (openRank != rank) {
            return ByteString.EMPTY;
        }
        openRank = NOBODY;
        return LINE_FEED;
    }

    /** A carriage return that comes last may yet turn out to be half of a line end. */
    private static boolean beginsRedrawing(byte[] bytes, int at) {
        return bytes[at] == '\r' && at + 1 < bytes.length && bytes[at + 1] != '\n' && bytes[at + 1] != '\r';
    }
}
