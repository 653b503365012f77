package io.berth.runner.macos;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Stands in for macOS's kernel, with what Linux knows of the same real processes. */
final class TableFromProc implements ProcessTable {
    @Override
    public List<Row> all() {
        return ProcessHandle.allProcesses()
                .flatMap(process -> find((int) process.pid()).stream())
                .toList();
    }

    @Override
    public Optional<Row> find(int pid) {
        return stat(pid)
                .map(field -> new Row(
                        pid,
                        Integer.parseInt(field[1]),
                        Integer.parseInt(field[2]),
                        Long.parseLong(field[19]),
                        !field[0].equals("Z"),
                        Integer.parseUnsignedInt(field[31])));
    }

    @Override
    public Optional<String> mark(int pid) {
        return read(pid, "environ")
                .filter(variables -> !variables.isEmpty())
                .map(variables ->
                        Structures.mark(("\0\0\0\0path\0" + variables).getBytes(StandardCharsets.ISO_8859_1)));
    }

    @Override
    public String program(int pid) {
        return read(pid, "comm").orElse("").strip();
    }

    @Override
    public Optional<Use> use(int pid) {
        return stat(pid)
                .map(field -> new Use(
                        10
                                * IntStream.rangeClosed(11, 14)
                                        .mapToLong(at -> Long.parseLong(field[at]))
                                        .sum(),
                        4096 * Long.parseLong(field[21])));
    }

    private static Optional<String[]> stat(int pid) {
        return read(pid, "stat")
                .filter(line -> line.endsWith("\n"))
                .map(line -> line.substring(line.lastIndexOf(')') + 2).split(" ", -1));
    }

    private static Optional<String> read(int pid, String file) {
        try {
            return Optional.of(Files.readString(Path.of("/proc/" + pid, file), StandardCharsets.ISO_8859_1));
        } catch (IOException gone) {
            return Optional.empty();
        }
    }
}
