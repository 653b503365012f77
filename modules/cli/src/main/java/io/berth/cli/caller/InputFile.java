package io.berth.cli.caller;

import com.google.protobuf.ByteString;
import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;

/** A file that the caller named, or stdin for "-". {@code title} is what refusals call it. */
public record InputFile(String title, String file) {
    /** The kind is such as "the script". */
    public static InputFile named(String kind, String file) {
        return new InputFile(kind + " '" + (file.equals("-") ? "stdin" : file) + "'", file);
    }

    /** Stops reading a little beyond {@code limitBytes}, so that the caller can refuse a file that is larger. */
    public ByteString read(String directory, int limitBytes) {
        try (InputStream input = file.equals("-")
                ? System.in
                : Files.newInputStream(RawPaths.toPath(RawPaths.resolve(directory, file)))) {
            // Not by the stream's own bulk methods, some of which seek, and so fail on a pipe.
            ByteString.Output bytes = ByteString.newOutput();
            byte[] buffer = new byte[64 << 10];
            for (int count = input.read(buffer); count >= 0 && bytes.size() <= limitBytes; count = input.read(buffer)) {
                bytes.write(buffer, 0, count);
            }
            return bytes.toByteString();
        } catch (NoSuchFileException e) {
            throw refusal("does not exist.");
        } catch (AccessDeniedException e) {
            throw refusal("cannot be read: permission denied.");
        } catch (IOException e) {
            throw refusal("cannot be read: " + e.getMessage() + ".");
        }
    }

    BerthException refusal(String problem) {
        return new BerthException(ErrorCode.BAD_REQUEST, title + " " + problem);
    }
}
