package io.berth.runner.linux;

import com.google.protobuf.ByteString;
import io.berth.api.Text;

/** Paths as bytes, which stay exact under any locale, as {@code java.nio.file.Path} does not. */
final class BytePaths {
    private static final ByteString SLASH = ByteString.copyFromUtf8("/");
    private static final ByteString ITSELF = ByteString.copyFromUtf8("/.");
    private static final int OWNER_ONLY = 0700;
    private static final int MAX_QUOTED_CHARACTERS = 500;

    private BytePaths() {}

    static boolean isAbsolute(ByteString path) {
        return path.startsWith(SLASH);
    }

    static ByteString resolve(ByteString directory, ByteString path) {
        return isAbsolute(path) ? path : directory.concat(SLASH).concat(path);
    }

    /** The position of the first {@code wanted} at or after {@code from}, or the size. */
    static int indexOrEnd(ByteString text, char wanted, int from) {
        int position = from;
        while (position < text.size() && text.byteAt(position) != wanted) {
            position++;
        }
        return position;
    }

    static boolean contains(ByteString text, char wanted) {
        return indexOrEnd(text, wanted, 0) < text.size();
    }

    /** Why the path cannot be reached, or 0. */
    static int lookUpError(ByteString path) {
        return Errno.of(LibC.access(LibC.terminated(path), LibC.F_OK));
    }

    /** Why the path cannot be a working directory, or 0. */
    static int enterError(ByteString directory) {
        return Errno.of(LibC.access(LibC.terminated(directory.concat(ITSELF)), LibC.X_OK));
    }

    /** Makes the folders above {@code path} that are missing, for this account alone. Returns an errno, or 0. */
    static int makeParents(ByteString path) {
        for (int end = indexOrEnd(path, '/', 1); end < path.size(); end = indexOrEnd(path, '/', end + 1)) {
            int error = Errno.of(LibC.mkdir(LibC.terminated(path.substring(0, end)), OWNER_ONLY));
            if (error != 0 && error != Errno.EEXIST) {
                return error;
            }
        }
        return 0;
    }

    static int makeDirectories(ByteString directory) {
        int error = makeParents(directory.concat(ITSELF));
        return error != 0 ? error : enterError(directory);
    }

    /** For a message: bounded, and with no character that a terminal would obey. */
    static String quote(ByteString path) {
        StringBuilder quoted = new StringBuilder("'");
        Text.abbreviate(path.toStringUtf8(), MAX_QUOTED_CHARACTERS)
                .codePoints()
                .forEach(character -> quoted.append(
                        Character.isISOControl(character)
                                ? String.format("\\x%02x", character)
                                : Character.toString(character)));
        return quoted.append("'").toString();
    }
}
