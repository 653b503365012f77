package io.berth.runner.linux;

import io.berth.runner.posix.Warning;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** An attempt's processes as /proc shows them to a warning. */
record ProcFamily(Parentage parentage) implements Warning.Family {
    @Override
    public List<Integer> runningChildren(int pid) {
        return parentage.statsOfChildren(pid).stream()
                .filter(ProcessStat::running)
                .map(ProcessStat::pid)
                .toList();
    }

    @Override
    public boolean catches(int pid, int signal) {
        return ProcFs.status(pid, "SigCgt")
                .map(mask -> new BigInteger(mask, 16).testBit(signal - 1))
                .orElse(false);
    }

    @Override
    public String program(int pid) {
        try {
            Path program = Files.readSymbolicLink(Path.of("/proc/" + pid + "/exe"));
            return String.valueOf(program.getFileName()).replace(" (deleted)", "");
        } catch (IOException goneOrForbidden) {
            return "";
        }
    }
}
