package io.berth.runner.windows;

import com.google.protobuf.ByteString;
import io.berth.runner.os.StartException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;

/** A job's bytes as the text that Windows takes. */
final class Unicode {
    private Unicode() {}

    /** @param what names the bytes in a refusal, which never quotes them */
    static String decode(ByteString bytes, String what) throws StartException {
        if (!bytes.isValidUtf8()) {
            throw StartException.ofJob(what + " is not UTF-8, and Windows takes only text");
        }
        String text = bytes.toStringUtf8();
        if (text.indexOf('\0') >= 0) {
            throw StartException.ofJob(what + " holds a NUL byte, which no process can be given");
        }
        return text;
    }

    static Path absolutePath(ByteString bytes, String what) throws StartException {
        String text = decode(bytes, what);
        try {
            Path path = Path.of(text);
            if (path.isAbsolute()) {
                return path.normalize();
            }
        } catch (InvalidPathException e) {
            throw StartException.ofJob(what + " " + StartException.quote(text) + " is not a Windows path");
        }
        throw StartException.ofJob(what + " " + StartException.quote(text) + " is not an absolute Windows path");
    }
}
