package io.berth.runner.posix;

import com.google.protobuf.ByteString;
import io.berth.runner.os.StartException;
import java.nio.charset.Charset;
import java.nio.file.Path;

/** Paths as bytes, which stay exact under any locale, as {@code java.nio.file.Path} does not. */
public final class BytePaths {
    static final int PRIVATE_FOLDER = 0700;

    /** How Java spells file names, so that the daemon finds the logs where it asked for them. */
    private static final Charset FILE_NAMES = Charset.forName(System.getProperty("sun.jnu.encoding"));

    private static final ByteString SLASH = ByteString.copyFromUtf8("/");
    private static final ByteString ITSELF = ByteString.copyFromUtf8("/.");

    private BytePaths() {}

    public static ByteString of(Path path) {
        return ByteString.copyFrom(path.toString(), FILE_NAMES);
    }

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

    /** Opens a file, first making its folders if they are missing. Returns the descriptor, or minus an errno. */
    static int create(ByteString path, int flags, int fileMode, int folderMode) {
        int descriptor = LibC.open(LibC.terminated(path), flags, fileMode);
        int error = Errno.of(descriptor);
        if (error == Errno.ENOENT) {
            error = makeParents(path, folderMode);
            if (error == 0) {
                descriptor = LibC.open(LibC.terminated(path), flags, fileMode);
                error = Errno.of(descriptor);
            }
        }
        return error == 0 ? descriptor : -error;
    }

    /** Makes the folders above {@code path} that are missing. Returns an errno, or 0. */
    private static int makeParents(ByteString path, int mode) {
        for (int end = indexOrEnd(path, '/', 1); end < path.size(); end = indexOrEnd(path, '/', end + 1)) {
            int error = Errno.of(LibC.mkdir(LibC.terminated(path.substring(0, end)), mode));
            if (error != 0 && error != Errno.EEXIST) {
                return error;
            }
        }
        return 0;
    }

    static int makeDirectories(ByteString directory) {
        boolean made = LibC.mkdir(LibC.terminated(directory), PRIVATE_FOLDER) == 0;
        int error = made ? 0 : makeParents(directory.concat(ITSELF), PRIVATE_FOLDER);
        return error != 0 ? error : enterError(directory);
    }

    static String quote(ByteString path) {
        return StartException.quote(path.toStringUtf8());
    }
}
