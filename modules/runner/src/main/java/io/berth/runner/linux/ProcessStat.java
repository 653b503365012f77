package io.berth.runner.linux;

import io.berth.runner.posix.Member;
import java.util.stream.IntStream;

/**
 * One reading of /proc/PID/stat.
 *
 * @param birth clock ticks since the boot; with the pid, it names a process for good
 * @param running false for a zombie whose threads have all ended
 * @param onlyForked it has yet to exec
 * @param cpuTicks user and system time, with that of the children that it has collected
 * @param loaded false in the middle of an exec, and from the beginning of an exit
 */
record ProcessStat(
        int pid,
        int parent,
        int group,
        int session,
        long birth,
        boolean running,
        boolean loaded,
        long environmentBytes,
        boolean onlyForked,
        long cpuTicks)
        implements Member {
    // Numbered as in proc(5).
    private static final int STATE = 3;
    private static final int PARENT = 4;
    private static final int GROUP = 5;
    private static final int SESSION = 6;
    private static final int FLAGS = 9;
    private static final int USER_TIME = 14;
    private static final int CHILDRENS_SYSTEM_TIME = 17;
    private static final int THREADS = 20;
    private static final int START_TIME = 22;
    private static final int CODE_START = 26;
    private static final int ENVIRONMENT_START = 50;
    private static final int ENVIRONMENT_END = 51;

    private static final long PF_FORKNOEXEC = 0x40;

    /** Throws rather than take the process for gone, which could free its attempt's GPUs. */
    static ProcessStat parse(int pid, String line) {
        try {
            return ofFields(pid, line);
        } catch (NumberFormatException | IndexOutOfBoundsException unlike) {
            throw new IllegalStateException(
                    "/proc/" + pid + "/stat is not as Linux 3.5 and later write it: " + line, unlike);
        }
    }

    private static ProcessStat ofFields(int pid, String line) {
        // The name before the state may hold spaces and brackets of its own.
        String[] fields = line.substring(line.lastIndexOf(')') + 2).strip().split(" ", -1);
        boolean zombie = fields[0].equals("Z") || fields[0].equals("X");
        return new ProcessStat(
                pid,
                (int) number(fields, PARENT),
                (int) number(fields, GROUP),
                (int) number(fields, SESSION),
                number(fields, START_TIME),
                !zombie || number(fields, THREADS) > 1,
                number(fields, CODE_START) != 0,
                number(fields, ENVIRONMENT_END) - number(fields, ENVIRONMENT_START),
                (number(fields, FLAGS) & PF_FORKNOEXEC) != 0,
                IntStream.rangeClosed(USER_TIME, CHILDRENS_SYSTEM_TIME)
                        .mapToLong(field -> number(fields, field))
                        .sum());
    }

    private static long number(String[] fields, int field) {
        return Long.parseLong(fields[field - STATE]);
    }
}
