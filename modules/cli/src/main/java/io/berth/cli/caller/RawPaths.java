package io.berth.cli.caller;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;

/**
 * Paths held as {@link RawText}. A Unix {@code Path} keeps the exact bytes of its name, but only its URI form lets them
 * in and out.
 */
public final class RawPaths {
    private static final boolean UNIX = File.separatorChar == '/';

    private RawPaths() {}

    /** Leaves {@code ..} in place, since only the file system knows where it leads past a link. */
    public static String resolve(String directory, String path) {
        if (new File(path).isAbsolute()) {
            return path;
        }
        return directory.endsWith(File.separator) ? directory + path : directory + File.separator + path;
    }

    public static boolean isRegularFile(String absolutePath) {
        return UNIX ? Files.isRegularFile(toPath(absolutePath)) : new File(absolutePath).isFile();
    }

    public static Path toPath(String absolutePath) {
        if (!UNIX) {
            return Path.of(absolutePath);
        }
        String escaped = HexFormat.of()
                .withPrefix("%")
                .formatHex(RawText.encode(absolutePath).substring(1).toByteArray());
        return Path.of(URI.create("file:///" + escaped));
    }

    static String text(Path absoluteUnixPath) {
        String escaped = absoluteUnixPath.toUri().getRawPath().replace("+", "%2B");
        String path = RawText.decode(URLDecoder.decode(escaped, ISO_8859_1).getBytes(ISO_8859_1));
        return path.length() > 1 && path.endsWith("/") ? path.substring(0, path.length() - 1) : path;
    }
}
