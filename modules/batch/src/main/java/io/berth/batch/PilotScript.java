package io.berth.batch;

import io.berth.config.PilotStart;
import java.util.regex.Pattern;

/** The script that runs one pilot, and the files in its directory. */
final class PilotScript {
    static final String FILE = "pilot.sh";
    static final String TICKET = "ticket";
    static final String LOG = "pilot.log";

    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][\\w.-]{0,199}");

    /** A pilot shares its grant with its jobs, so it keeps small. The last two quiet Java 24 and later. */
    private static final String JAVA_OPTIONS =
            "-Xms16m -Xmx256m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData"
                    + " -XX:+ExitOnOutOfMemoryError --enable-native-access=ALL-UNNAMED -Dsun.misc.unsafe.memory.access=allow";

    private PilotScript() {}

    /** A pilot's name is that of its directory, which is removed with all that it holds. */
    static String checkedName(String name) {
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException("'" + Excerpts.line(name) + "' cannot be a pilot's name");
        }
        return name;
    }

    /**
     * It ends in {@code exec}, so that a signal for the batch job reaches the pilot. Jobs work beside the pilot's directory, so that their results outlive it.
     *
     * @param directory a shell word for the pilot's directory
     * @param jarName of a file beside that directory
     */
    static String text(PilotStart start, String directives, String directory, String jarName) {
        // A prologue's `module` is defined by the login profile.
        return (start.prologue().isEmpty() ? "#!/bin/bash\n" : "#!/bin/bash -l\n")
                + directives
                + "berth_directory=" + directory + "\n"
                + "cd \"$berth_directory\" || exit\n"
                + "exec >>" + LOG + " 2>&1\n"
                + start.prologue() + "\n"
                + "cd \"$berth_directory\" || exit\n"
                + chooseJava(start.java())
                + "LC_ALL=C.UTF-8 exec \"$berth_java\" " + JAVA_OPTIONS + " \\\n"
                + "  -jar \"${berth_directory%/*}/" + jarName + "\" pilot --ticket \"$berth_directory/" + TICKET + "\""
                + " --work \"${berth_directory%/*}/work\"\n";
    }

    /** The node's own Java comes first where the other machine has it too, since it is known to be new enough. */
    private static String chooseJava(String configured) {
        if (!configured.isEmpty()) {
            return "berth_java=" + Shell.quote(configured) + "\n";
        }
        return "berth_java=" + Shell.quote(System.getProperty("java.home") + "/bin/java") + "\n"
                + "[[ -x $berth_java ]] || berth_java=${JAVA_HOME:+$JAVA_HOME/bin/}java\n";
    }
}
