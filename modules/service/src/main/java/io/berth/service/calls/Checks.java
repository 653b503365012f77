package io.berth.service.calls;

import com.google.protobuf.ByteString;
import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Limits;
import io.berth.api.Text;
import java.util.regex.Pattern;

/** The refusals that many fields of a request share. */
public final class Checks {
    private static final Pattern ABSOLUTE_PATH = Pattern.compile("/|[A-Za-z]:[\\\\/]|\\\\\\\\");

    private Checks() {}

    public static void require(boolean condition, String sentence) {
        if (!condition) {
            throw new BerthException(ErrorCode.BAD_REQUEST, sentence);
        }
    }

    public static int priority(int priority) {
        require(
                priority >= -Limits.PRIORITY_MAGNITUDE && priority <= Limits.PRIORITY_MAGNITUDE,
                "priority must be from -" + Limits.PRIORITY_MAGNITUDE + " to " + Limits.PRIORITY_MAGNITUDE + ", got "
                        + priority + ".");
        return priority;
    }

    /** Protobuf's unsigned numbers arrive in signed ints. */
    public static long millis(int unsignedSeconds) {
        return Integer.toUnsignedLong(unsignedSeconds) * 1000;
    }

    /** It may be empty. */
    public static ByteString absolutePath(ByteString path, String what) {
        requireNoNul(path, what);
        String text = path.toStringUtf8();
        require(
                text.isEmpty() || ABSOLUTE_PATH.matcher(text).lookingAt(),
                what + " must be an absolute path, got '" + Text.abbreviate(text, 80) + "'.");
        return path;
    }

    public static String label(String text, String what) {
        requireLength(what, text, Limits.NAME_CHARACTERS);
        require(text.chars().noneMatch(Character::isISOControl), "the " + what + " cannot hold control characters.");
        return text;
    }

    public static void requireNoNul(ByteString bytes, String what) {
        for (int i = 0; i < bytes.size(); i++) {
            if (bytes.byteAt(i) == 0) {
                throw new BerthException(
                        ErrorCode.BAD_REQUEST, what + " holds a NUL byte, which no process can be given.");
            }
        }
    }

    public static void requireLength(String what, String text, int limit) {
        int length = text.codePointCount(0, text.length());
        if (length > limit) {
            throw new BerthException(
                    ErrorCode.TOO_LARGE,
                    "the " + what + " has " + length + " characters, and the limit is " + limit + ". Shorten it.");
        }
    }

    public static void requireCount(String what, int count, int limit) {
        if (count > limit) {
            throw new BerthException(
                    ErrorCode.TOO_LARGE,
                    "the call has " + count + " " + what + ", and the limit is " + limit + ". Split it.");
        }
    }

    public static void requireSize(String what, int bytes, int limit) {
        if (bytes > limit) {
            throw new BerthException(
                    ErrorCode.TOO_LARGE,
                    bytes + " bytes is too much for " + what + ": the limit is " + limit + ". Put the data in a file.");
        }
    }
}
