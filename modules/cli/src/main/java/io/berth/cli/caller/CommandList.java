package io.berth.cli.caller;

import com.google.protobuf.ByteString;
import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Limits;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.function.Consumer;

/**
 * The file of {@code --from}, however an editor saved it. Line ends, byte order marks and UTF-16 make no difference;
 * blank lines and comments are dropped; every other byte of a command stays as it is.
 */
public final class CommandList {
    /** Leaves room for what is dropped, and for the second byte of each character of UTF-16. */
    private static final int MAX_FILE_BYTES = 2 * Limits.COMMAND_LIST_BYTES;

    private static final byte ESCAPE = 0x1B;
    private static final byte[] NO_BREAK_SPACE = {(byte) 0xC2, (byte) 0xA0};
    private static final byte[] UTF_8_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};
    private static final byte[] UTF_16_LITTLE_ENDIAN_MARK = {(byte) 0xFF, (byte) 0xFE};
    private static final byte[] UTF_16_BIG_ENDIAN_MARK = {(byte) 0xFE, (byte) 0xFF};

    private final InputFile source;
    private final Consumer<String> warn;
    private boolean warned;

    private CommandList(InputFile source, Consumer<String> warn) {
        this.source = source;
        this.warn = warn;
    }

    /** The commands, each ended by a line feed. {@code file} is "-" for stdin. */
    public static ByteString read(String file, String directory, Consumer<String> warn) {
        CommandList list = new CommandList(InputFile.named("the command list", file), warn);
        ByteString bytes = list.source.read(directory, MAX_FILE_BYTES);
        if (bytes.size() > MAX_FILE_BYTES) {
            throw list.tooLarge();
        }
        return list.commandsIn(list.withoutUtf16(bytes.toByteArray()));
    }

    private byte[] withoutUtf16(byte[] bytes) {
        if (!startsWith(bytes, 0, UTF_16_LITTLE_ENDIAN_MARK) && !startsWith(bytes, 0, UTF_16_BIG_ENDIAN_MARK)) {
            return bytes;
        }
        try {
            return StandardCharsets.UTF_16
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString()
                    .getBytes(StandardCharsets.UTF_8);
        } catch (CharacterCodingException e) {
            throw source.refusal("begins as UTF-16 but does not go on so. Save it as UTF-8.");
        }
    }

    private ByteString commandsIn(byte[] text) {
        // Beside line feeds, a carriage return within a line is part of its command.
        char lineEnd = indexOf(text, '\n', 0, text.length) < text.length ? '\n' : '\r';
        ByteString.Output commands = ByteString.newOutput();
        int number = 1;
        for (int start = 0; start < text.length; number++) {
            int end = indexOf(text, lineEnd, start, text.length);
            if (indexOf(text, '\0', start, end) < end) {
                throw source.refusal(
                        "has a NUL byte in line " + number + ", which no command can hold. Save it as UTF-8 text.");
            }
            if (addIfCommand(text, start, end, commands)) {
                warnOfHiddenCharacters(text, start, end, number);
            }
            start = end + 1;
        }
        if (commands.size() == 0) {
            throw source.refusal("holds no commands. Write one to a line; blank lines and # comments are skipped.");
        }
        return commands.toByteString();
    }

    private boolean addIfCommand(byte[] text, int start, int end, ByteString.Output commands) {
        // On any line, since files get joined.
        while (startsWith(text, start, UTF_8_MARK)) {
            start += UTF_8_MARK.length;
        }
        while (end > start && text[end - 1] == '\r') {
            end--;
        }
        int firstWord = start;
        while (firstWord < end && (text[firstWord] == ' ' || text[firstWord] == '\t')) {
            firstWord++;
        }
        if (firstWord == end || text[firstWord] == '#') {
            return false;
        }
        if (commands.size() + end - start + 1 > Limits.COMMAND_LIST_BYTES) {
            throw tooLarge();
        }
        commands.write(text, start, end - start);
        commands.write('\n');
        return true;
    }

    /** They come with text that was copied from a web page or a terminal, but may be meant. Once is enough. */
    private void warnOfHiddenCharacters(byte[] text, int start, int end, int number) {
        for (int at = start; at < end && !warned; at++) {
            if (text[at] == ESCAPE || (text[at] == NO_BREAK_SPACE[0] && startsWith(text, at, NO_BREAK_SPACE))) {
                warned = true;
                warn.accept(source.title() + " has "
                        + (text[at] == ESCAPE ? "a terminal's escape code" : "a no-break space") + " in line " + number
                        + ", which the shell takes for part of a word. Retype it unless you meant that.");
            }
        }
    }

    /** Gives {@code end} if there is none. */
    private static int indexOf(byte[] text, char wanted, int start, int end) {
        int at = start;
        while (at < end && text[at] != wanted) {
            at++;
        }
        return at;
    }

    private static boolean startsWith(byte[] text, int start, byte[] mark) {
        return Arrays.equals(text, start, Math.min(text.length, start + mark.length), mark, 0, mark.length);
    }

    private BerthException tooLarge() {
        return new BerthException(
                ErrorCode.TOO_LARGE,
                source.title() + " is over the limit of " + (Limits.COMMAND_LIST_BYTES >> 20)
                        + " MiB. Split it, or use --array with {index}.");
    }
}
