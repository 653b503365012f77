package io.berth.batch.script.step;

import io.berth.batch.script.Values;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Collectors;

/** A list of strings as bytes, each ended by NUL, which no argument or variable can hold. */
final class Words {
    private Words() {}

    static byte[] encode(List<String> words) {
        return words.stream()
                .map(word -> word + "\0")
                .collect(Collectors.joining())
                .getBytes(StandardCharsets.UTF_8);
    }

    static List<String> decode(byte[] bytes) {
        List<String> words = List.of(new String(bytes, StandardCharsets.UTF_8).split("\0", -1));
        return words.subList(0, words.size() - 1);
    }

    /** For words that another process has written, which may be of another release. */
    static String at(List<String> words, int place) throws IOException {
        if (place >= words.size()) {
            throw new IOException("a message of the job's is cut short");
        }
        return words.get(place);
    }

    static int number(List<String> words, int place, int min, int max) throws IOException {
        try {
            return Values.number(at(words, place), min, max);
        } catch (IllegalArgumentException bad) {
            throw new IOException("a message of the job's cannot be read: " + bad.getMessage(), bad);
        }
    }

    /** Not by the stream's own bulk method, which seeks, and so fails on a pipe. */
    static List<String> read(InputStream input) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        input.transferTo(bytes);
        return decode(bytes.toByteArray());
    }
}
