package io.berth.batch.script.step;

import java.util.List;

/** How one rank finds the others of its job. The first of {@code hosts} listens on {@code port}. */
public record Meeting(int rank, List<String> hosts, int port, String secret) {
    /** The file of the attempt's folder that holds it. */
    public static final String FILE = "meeting";

    public byte[] encode() {
        return Words.encode(List.of(Integer.toString(rank), String.join(",", hosts), Integer.toString(port), secret));
    }

    static Meeting decode(byte[] bytes) {
        List<String> words = Words.decode(bytes);
        return new Meeting(
                Integer.parseInt(words.get(0)),
                List.of(words.get(1).split(",", -1)),
                Integer.parseInt(words.get(2)),
                words.get(3));
    }
}
