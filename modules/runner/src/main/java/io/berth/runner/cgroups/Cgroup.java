package io.berth.runner.cgroups;

import io.berth.runner.os.KernelFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One directory of one hierarchy. It may vanish at any moment, so a failure is an answer and never an exception. */
record Cgroup(Path directory, Set<Feature> features) {
    static final String PROCESSES = "cgroup.procs";

    /** A job can nest cgroups of its own without end. */
    private static final int MAX_DEPTH = 32;
    /** A directory has this many links, and one more for each directory in it. */
    private static final int LINKS_OF_A_LEAF = 2;

    private static final int TRIES_TO_REMOVE = 50;
    private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    enum Feature {
        UNIFIED("cgroup.controllers"),
        CPU_TIME("cgroup.controllers", "cpuacct.usage"),
        CPU_WEIGHT("cpu.weight", "cpu.shares"),
        MEMORY("memory.max", "memory.limit_in_bytes"),
        SWAP("memory.swap.max", "memory.memsw.limit_in_bytes");

        @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
        private final List<String> files;

        Feature(String... files) {
            this.files = List.of(files);
        }
    }

    /** Learns its features from the files that it has. One that is gone has none. */
    static Cgroup inspect(Path directory) {
        return new Cgroup(
                directory,
                Arrays.stream(Feature.values())
                        .filter(feature ->
                                feature.files.stream().map(directory::resolve).anyMatch(Files::exists))
                        .collect(Collectors.toUnmodifiableSet()));
    }

    /** With a little patience, since the kernel may hold on to a process for a moment after it has ended. */
    static void removeAll(List<Cgroup> cgroups) {
        List<Cgroup> left = new ArrayList<>(cgroups);
        left.removeIf(Cgroup::remove);
        for (int tries = 1; !left.isEmpty() && tries < TRIES_TO_REMOVE; tries++) {
            LockSupport.parkNanos(PAUSE_NANOS);
            left.removeIf(Cgroup::remove);
        }
    }

    boolean has(Feature feature) {
        return features.contains(feature);
    }

    String name() {
        return directory.getFileName().toString();
    }

    Cgroup child(String name) {
        return new Cgroup(directory.resolve(name), features);
    }

    /** Returns whether it exists now. */
    boolean make() {
        return directory.toFile().mkdir() || Files.isDirectory(directory);
    }

    /** With those beneath it. Returns whether it is gone, which takes that it hold no process. */
    boolean remove() {
        if (!directory.toFile().delete()) {
            List<Cgroup> all = subtree();
            Collections.reverse(all);
            all.forEach(cgroup -> cgroup.directory.toFile().delete());
            return Files.notExists(directory);
        }
        return true;
    }

    boolean add(long pid) {
        return write(PROCESSES, pid);
    }

    /** Without those in the cgroups beneath it. A process of another pid namespace is listed as 0. */
    List<Integer> ownProcesses() {
        return KernelFiles.pids(read(PROCESSES));
    }

    List<Integer> allProcesses() {
        return subtree().stream()
                .flatMap(cgroup -> cgroup.ownProcesses().stream())
                .toList();
    }

    List<Cgroup> children() {
        try {
            if ((Integer) Files.getAttribute(directory, "unix:nlink") == LINKS_OF_A_LEAF) {
                return List.of();
            }
            try (Stream<Path> entries = Files.list(directory)) {
                return entries.filter(Files::isDirectory)
                        .map(entry -> new Cgroup(entry, features))
                        .toList();
            }
        } catch (IOException | UncheckedIOException gone) {
            return List.of();
        }
    }

    boolean write(String file, Object value) {
        try (FileChannel channel = FileChannel.open(directory.resolve(file), StandardOpenOption.WRITE)) {
            return channel.write(ByteBuffer.wrap(value.toString().getBytes(StandardCharsets.ISO_8859_1))) > 0;
        } catch (IOException refused) {
            return false;
        }
    }

    /** Empty if it cannot be read. */
    String read(String file) {
        return KernelFiles.read(directory + "/" + file).orElse("").strip();
    }

    /** Empty also if the file says "max". */
    OptionalLong number(String file) {
        String text = read(file);
        return text.isEmpty() || !Character.isDigit(text.charAt(0)) ? OptionalLong.empty() : KernelFiles.number(text);
    }

    /** Of a file with a name and a number on each line. */
    Counters counters(String file) {
        return new Counters("\n" + read(file) + "\n");
    }

    record Counters(String lines) {
        /** 0 for one that this kernel does not keep. */
        long get(String name) {
            int line = lines.indexOf("\n" + name + " ");
            int start = line + name.length() + 2;
            return line < 0
                    ? 0
                    : KernelFiles.number(lines.substring(start, lines.indexOf('\n', start)))
                            .orElse(0);
        }
    }

    /** Parents come first. */
    private List<Cgroup> subtree() {
        List<Cgroup> all = new ArrayList<>(List.of(this));
        for (int next = 0; next < all.size(); next++) {
            Cgroup parent = all.get(next);
            if (parent.directory.getNameCount() - directory.getNameCount() < MAX_DEPTH) {
                all.addAll(parent.children());
            }
        }
        return all;
    }
}
