package io.berth.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/**
 * Stdout for results and stderr for everything else, as UTF-8 in any locale. Nothing is buffered, so the two stay in
 * order. Any thread may call {@link #say}; the rest belongs to the main thread.
 */
public final class Terminal {
    private static final String ERASE_LINE = "\r\033[K";
    private static final int BAR_WIDTH = 30;

    private final OutputStream stdout;
    private final OutputStream stderr;
    private final boolean colored;
    private final boolean animated;
    private volatile boolean progressShown;

    public Terminal(OutputStream stdout, OutputStream stderr, boolean colored, boolean animated) {
        this.stdout = stdout;
        this.stderr = stderr;
        this.colored = colored;
        this.animated = animated;
    }

    public static Terminal ofThisProcess(Map<String, String> environment) {
        boolean plain = !environment.getOrDefault("NO_COLOR", "").isEmpty()
                || environment.getOrDefault("TERM", "").equals("dumb");
        // System.out would swallow a failed write, and a follower would never notice its reader leave.
        return new Terminal(
                new FileOutputStream(FileDescriptor.out),
                new FileOutputStream(FileDescriptor.err),
                isTerminal(1) && !plain,
                isTerminal(2) && !plain);
    }

    @SuppressWarnings("SystemConsoleNull") // It is null off a terminal on Java 17, 21 and 25.
    private static boolean isTerminal(int descriptor) {
        if (File.separatorChar != '/') {
            return new WindowsConsole().prepare(descriptor);
        }
        try {
            String device = Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor))
                    .toString();
            return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty");
        } catch (IOException notLinux) {
            return System.console() != null && !Files.isRegularFile(Path.of("/dev/fd/" + descriptor));
        }
    }

    public boolean isColored() {
        return colored;
    }

    public boolean isAnimated() {
        return animated;
    }

    /** A result, with a line end added. The caller has made any user's text in it {@link Printable}. */
    public void print(String text) {
        writeStdout((text + "\n").getBytes(UTF_8));
    }

    public void writeStdout(byte[] bytes) {
        write(stdout, bytes);
    }

    public void writeStderr(byte[] bytes) {
        write(stderr, bytes);
    }

    /** A message from Berth, on stderr. It may quote users' text, and it never fails. */
    public void say(String message) {
        clearProgress();
        tell("berth: " + Printable.lines(message) + "\n");
    }

    public void warn(String message) {
        say("warning: " + message);
    }

    /** Draws a bar over the previous one, if stderr is a terminal. */
    public void showProgress(long done, long total, String label) {
        if (animated) {
            int filled = (int) (BAR_WIDTH * done / total);
            String bar = "#".repeat(filled) + "-".repeat(BAR_WIDTH - filled);
            tell(ERASE_LINE + "[" + bar + "] " + done + "/" + total + " " + label);
            progressShown = true;
        }
    }

    public void clearProgress() {
        if (progressShown) {
            progressShown = false;
            tell(ERASE_LINE);
        }
    }

    String paint(Color color, String text) {
        return colored ? color.paint(text) : text;
    }

    private void tell(String text) {
        try {
            stderr.write(text.getBytes(UTF_8));
        } catch (IOException nobodyListens) {
            // There is nowhere left to report it, and it must not stop a cancellation.
        }
    }

    private static void write(OutputStream stream, byte[] bytes) {
        try {
            stream.write(bytes);
        } catch (IOException e) {
            throw new OutputException(e);
        }
    }
}
