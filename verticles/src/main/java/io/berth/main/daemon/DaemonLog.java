package io.berth.main.daemon;

import com.google.common.base.CharMatcher;
import com.google.common.base.Throwables;
import io.berth.config.ConfigException;
import io.berth.config.Home;
import java.io.IOException;
import java.io.UnsupportedEncodingException;
import java.time.temporal.ChronoUnit;
import java.util.logging.ConsoleHandler;
import java.util.logging.ErrorManager;
import java.util.logging.FileHandler;
import java.util.logging.Formatter;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** The daemon's own log: Berth's news and the libraries' warnings, in rotated files and on a terminal if it has one. */
public final class DaemonLog {
    private static final int FILE_BYTES = 10 << 20;
    private static final int FILES = 3;

    // Held here, since the log manager forgets the level of a logger that nobody refers to.
    private static final Logger BERTH = Logger.getLogger("io.berth");
    private static final Logger HAZELCAST = Logger.getLogger("com.hazelcast");
    private static final Logger BUS = Logger.getLogger("io.vertx.core.eventbus.impl.clustered");
    private static final Logger METERS = Logger.getLogger("io.micrometer.core.instrument.MeterRegistry");
    private static final Logger REQUESTS = Logger.getLogger("io.vertx.core.http.impl.HttpClientRequestImpl");

    private DaemonLog() {}

    /** For a pilot, whose batch system keeps what it prints. */
    public static void openOnStderr() {
        setLevels();
        add(new ConsoleHandler());
    }

    private static void setLevels() {
        LogManager.getLogManager().reset();
        Logger.getLogger("").setLevel(Level.WARNING);
        BERTH.setLevel(Level.INFO);
        // It warns at every start about features that are off on purpose.
        HAZELCAST.setLevel(Level.SEVERE);
        // It prints a stack trace for each message to a member that has died, whose leaving Berth logs once.
        BUS.setLevel(Level.SEVERE);
        // It warns when Vert.x looks a gauge up by registering it again, which does no harm.
        METERS.setLevel(Level.SEVERE);
        // It logs an error with no message when a pilot's stream breaks, which the pilot explains itself.
        REQUESTS.setLevel(Level.OFF);
    }

    static void open(Home home, boolean alsoToStderr) {
        setLevels();
        try {
            String pattern = home.daemonLog().toString().replace("%", "%%").replaceFirst("0$", "%g");
            add(new FileHandler(pattern, FILE_BYTES, FILES, true));
            if (alsoToStderr) {
                add(new ConsoleHandler());
            }
        } catch (IOException failure) {
            throw ConfigException.cannot("open " + home.daemonLog(), failure, "Check its permissions and free space.");
        }
    }

    private static void add(Handler handler) {
        try {
            handler.setEncoding("UTF-8");
        } catch (UnsupportedEncodingException impossible) {
            throw new IllegalStateException("every Java runtime has UTF-8", impossible);
        }
        handler.setFormatter(new OneLine());
        handler.setErrorManager(new Silent());
        Logger.getLogger("").addHandler(handler);
    }

    private static final class OneLine extends Formatter {
        @Override
        public String format(LogRecord entry) {
            // A message may quote a user, who must not be able to forge a line or drive a terminal.
            String message = CharMatcher.javaIsoControl().replaceFrom(String.valueOf(formatMessage(entry)), ' ');
            String trace = entry.getThrown() == null ? "" : Throwables.getStackTraceAsString(entry.getThrown());
            return entry.getInstant().truncatedTo(ChronoUnit.MILLIS) + " " + entry.getLevel() + " " + message
                    + System.lineSeparator() + trace;
        }
    }

    /** On a full disk the log loses lines; callers are told about the disk in better ways. */
    private static final class Silent extends ErrorManager {
        @Override
        public synchronized void error(String message, Exception failure, int code) {}
    }
}
