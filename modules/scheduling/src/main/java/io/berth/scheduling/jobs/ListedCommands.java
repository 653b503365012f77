package io.berth.scheduling.jobs;

import com.google.protobuf.ByteString;
import java.util.stream.IntStream;

/** The lines of a {@code --from} list, held as they came, at four bytes more for each. */
public final class ListedCommands {
    public static final ListedCommands NONE = new ListedCommands(ByteString.EMPTY);

    private final ByteString lines;
    private final int[] ends;

    private ListedCommands(ByteString lines) {
        this.lines = lines;
        this.ends = IntStream.range(0, lines.size())
                .filter(at -> lines.byteAt(at) == '\n')
                .toArray();
    }

    public static ListedCommands of(ByteString lines) {
        return lines.isEmpty() ? NONE : new ListedCommands(lines);
    }

    /** Of a job with a script, this is the script. */
    public ByteString whole() {
        return lines;
    }

    public ByteString line(int index) {
        return lines.substring(index == 0 ? 0 : ends[index - 1] + 1, ends[index]);
    }
}
