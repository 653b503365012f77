package io.berth.cli.caller;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;

/**
 * Carries any bytes through a {@code String} and back. A byte that is not part of valid UTF-8 becomes an unpaired low
 * surrogate, which no valid text contains, so arguments can be parsed as text and still reach the job unchanged.
 */
public final class RawText {
    private static final int ESCAPE_BASE = 0xDC00;

    private RawText() {}

    public static String decode(byte[] bytes) {
        CharsetDecoder decoder = UTF_8.newDecoder();
        ByteBuffer input = ByteBuffer.wrap(bytes);
        CharBuffer text = CharBuffer.allocate(bytes.length);
        while (decoder.decode(input, text, true).isError()) {
            text.put((char) (ESCAPE_BASE + Byte.toUnsignedInt(input.get())));
        }
        return text.flip().toString();
    }

    public static ByteString encode(String text) {
        ByteString.Output bytes = ByteString.newOutput();
        int plainFrom = 0;
        for (int at = 0; at < text.length(); at += Character.charCount(text.codePointAt(at))) {
            int escaped = text.codePointAt(at) - ESCAPE_BASE;
            if (escaped >= 0x80 && escaped <= 0xFF) {
                append(bytes, text.substring(plainFrom, at));
                bytes.write(escaped);
                plainFrom = at + 1;
            }
        }
        append(bytes, text.substring(plainFrom));
        return bytes.toByteString();
    }

    private static void append(ByteString.Output bytes, String plain) {
        byte[] encoded = plain.getBytes(UTF_8);
        bytes.write(encoded, 0, encoded.length);
    }
}
