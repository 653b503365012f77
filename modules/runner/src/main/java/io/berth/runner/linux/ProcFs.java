package io.berth.runner.linux;

import io.berth.runner.os.KernelFiles;
import io.berth.runner.posix.PosixCommand;
import java.io.File;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads /proc, where any process may vanish between two reads. */
final class ProcFs {
    static final int SELF = (int) ProcessHandle.current().pid();

    /** The unit of a process's birth, which the kernel fixes at this for every supported architecture. */
    static final int TICK_MILLIS = 10;

    private ProcFs() {}

    static Optional<ProcessStat> stat(int pid) {
        return KernelFiles.read("/proc/" + pid + "/stat")
                .filter(line -> line.endsWith("\n"))
                .map(line -> ProcessStat.parse(pid, line));
    }

    /** Empty unless the pid still names the process that was born then. */
    static Optional<ProcessStat> stat(int pid, long birth) {
        return stat(pid).filter(process -> process.birth() == birth);
    }

    /** The birth of a process that starts now. Not from /proc/uptime, which a container may count from its own start. */
    static long ticksSinceBoot() {
        long[] secondsAndNanos = new long[2];
        LinuxCalls.clock_gettime(LinuxCalls.CLOCK_BOOTTIME, secondsAndNanos);
        return Duration.ofSeconds(secondsAndNanos[0], secondsAndNanos[1]).toMillis() / TICK_MILLIS;
    }

    /** One field of /proc/PID/status. */
    static Optional<String> status(int pid, String field) {
        return KernelFiles.read("/proc/" + pid + "/status").stream()
                .flatMap(String::lines)
                .filter(line -> line.startsWith(field + ":"))
                .map(line -> line.substring(field.length() + 1).strip())
                .findFirst();
    }

    /** Costs some 25 microseconds a process, so it is kept off the path of an ordinary job. */
    static List<ProcessStat> everyProcess() {
        List<ProcessStat> all = new ArrayList<>();
        for (String name : list("/proc")) {
            if (Character.isDigit(name.charAt(0))) {
                stat(Integer.parseInt(name)).ifPresent(all::add);
            }
        }
        return all;
    }

    /** The attempt's mark in a process's environment: "" if it has none, and empty if that cannot be told just now. */
    static Optional<String> mark(int pid) {
        Optional<String> environment = KernelFiles.read("/proc/" + pid + "/environ");
        String variables = "\0" + environment.orElse("");
        int start = variables.indexOf("\0" + PosixCommand.MARK_PREFIX);
        int end = start < 0 ? -1 : variables.indexOf('\0', start + 1);
        if (end > 0) {
            return Optional.of(variables.substring(start + 1 + PosixCommand.MARK_PREFIX.length(), end));
        }
        // An exec or an exit cuts the read short. One that is refused outright is of another account's process.
        return stat(pid)
                .filter(ProcessStat::loaded)
                .filter(after -> environment.isEmpty() || environment.get().length() == after.environmentBytes())
                .map(after -> "");
    }

    static List<String> list(String folder) {
        String[] names = new File(folder).list();
        return names == null ? List.of() : List.of(names);
    }
}
