package io.berth.cli.caller;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Paths held as {@link RawText}. A Unix {@code Path} keeps the exact bytes of its name, but only its URI form lets them
 * in and out.
 */
public final class RawPaths {
    private static final boolean UNIX = File.separatorChar == '/';

    private static final Pattern WINDOWS_ROOT = Pattern.compile("([A-Za-z]:)[\\\\/]|\\\\\\\\");

    private RawPaths() {}

    /**
     * Either path may be another system's, for a job that is to run there. Leaves {@code ..} in place, since only the file
     * system knows where it leads past a link.
     */
    public static String resolve(String directory, String path) {
        if (path.startsWith("/") || WINDOWS_ROOT.matcher(path).lookingAt()) {
            return path;
        }
        Matcher root = WINDOWS_ROOT.matcher(directory);
        if (root.lookingAt() && path.startsWith("\\") && root.group(1) != null) {
            return root.group(1) + path;
        }
        String separator = root.lookingAt() ? "\\" : "/";
        return directory.endsWith(separator) ? directory + path : directory + separator + path;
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
