package io.berth.runner.macos;

import io.berth.runner.posix.PosixCommand;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads what the kernel fills in, by the layout that amd64 and arm64 share. Pure. */
final class Structures {
    // struct kinfo_proc, from sys/sysctl.h
    static final int PROCESS_BYTES = 648;
    private static final int START_SECONDS = 0;
    private static final int START_MICROSECONDS = 8;
    private static final int STATE = 36;
    private static final int PID = 40;
    private static final int CAUGHT_SIGNALS = 236;
    private static final int PARENT = 560;
    private static final int GROUP = 564;
    private static final int ZOMBIE = 5;

    // struct rusage_info_v2, from sys/resource.h
    static final int USAGE_BYTES = 160;
    private static final int USER_TIME = 16;
    private static final int SYSTEM_TIME = 24;
    private static final int FOOTPRINT = 72;
    private static final int CHILDRENS_USER_TIME = 96;
    private static final int CHILDRENS_SYSTEM_TIME = 104;

    private Structures() {}

    static List<ProcessTable.Row> rows(byte[] processes) {
        List<ProcessTable.Row> rows = new ArrayList<>();
        ByteBuffer bytes = ByteBuffer.wrap(processes).order(ByteOrder.LITTLE_ENDIAN);
        for (int at = 0; at + PROCESS_BYTES <= processes.length; at += PROCESS_BYTES) {
            rows.add(new ProcessTable.Row(
                    bytes.getInt(at + PID),
                    bytes.getInt(at + PARENT),
                    bytes.getInt(at + GROUP),
                    TimeUnit.SECONDS.toMicros(bytes.getLong(at + START_SECONDS))
                            + bytes.getInt(at + START_MICROSECONDS),
                    bytes.get(at + STATE) != ZOMBIE,
                    bytes.getInt(at + CAUGHT_SIGNALS)));
        }
        return rows;
    }

    /** Its times are ticks of the time base, which are nanoseconds only on Intel. */
    static ProcessTable.Use use(byte[] usage, long ticksPerSecond) {
        ByteBuffer bytes = ByteBuffer.wrap(usage).order(ByteOrder.LITTLE_ENDIAN);
        long ticks = IntStream.of(USER_TIME, SYSTEM_TIME, CHILDRENS_USER_TIME, CHILDRENS_SYSTEM_TIME)
                .mapToLong(bytes::getLong)
                .sum();
        return new ProcessTable.Use(ticks / (ticksPerSecond / 1000), bytes.getLong(FOOTPRINT));
    }

    /**
     * From KERN_PROCARGS2: the number of arguments, the executable's path, padding, the arguments, and the environment.
     * The arguments are skipped, or `grep` for a mark would be taken for one of that attempt's processes.
     */
    static String mark(byte[] strings) {
        if (strings.length < Integer.BYTES) {
            return "";
        }
        int arguments = ByteBuffer.wrap(strings).order(ByteOrder.LITTLE_ENDIAN).getInt();
        String text = new String(strings, Integer.BYTES, strings.length - Integer.BYTES, StandardCharsets.ISO_8859_1);
        return Stream.of(text.split("\0", -1))
                .skip(1)
                .dropWhile(String::isEmpty)
                .skip(Math.max(0, arguments))
                .filter(variable -> variable.startsWith(PosixCommand.MARK_PREFIX))
                .map(variable -> variable.substring(PosixCommand.MARK_PREFIX.length()))
                .findFirst()
                .orElse("");
    }
}
