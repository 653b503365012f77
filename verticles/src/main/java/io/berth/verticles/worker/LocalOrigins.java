package io.berth.verticles.worker;

import io.berth.api.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The origins of this machine's processes. What only Linux can tell is left out elsewhere. */
final class LocalOrigins implements ProcessOrigins {
    private static final int DEEPEST_TREE = 256;
    private static final int LONGEST_FILE = 1 << 20;
    private static final int LONGEST_DESCRIPTION = 60;
    private static final String INITIAL_PID_NAMESPACE = "pid:[4026531836]";
    private static final Pattern CONTAINER = Pattern.compile("docker|libpod|containerd|kubepods");
    private static final Pattern JOBS_VARIABLE = Pattern.compile("(^|\0)BERTH_JOB_ID=");

    /** In a container the driver's pids may be the host's, and so name other processes here. */
    private final boolean sharesPidsWithDriver;

    LocalOrigins() {
        this(isInInitialNamespace());
    }

    LocalOrigins(boolean sharesPidsWithDriver) {
        this.sharesPidsWithDriver = sharesPidsWithDriver;
    }

    @Override
    public Origin of(long pid, Set<Long> roots) {
        ProcessHandle process = ProcessHandle.of(pid).orElse(null);
        if (process != null
                && (descendsFrom(process, withSupervisors(roots))
                        || read(pid, "comm").startsWith("nvidia-cuda-mps"))) {
            return new Origin(Kind.HARMLESS, "");
        }
        if (process == null || !sharesPidsWithDriver) {
            return new Origin(Kind.UNSURE, "");
        }
        boolean mayBeAJobs =
                (isContained(pid) && !isContained(ProcessHandle.current().pid()))
                        || JOBS_VARIABLE.matcher(read(pid, "environ")).find();
        return new Origin(mayBeAJobs ? Kind.UNSURE : Kind.FOREIGN, describe(process));
    }

    private static boolean isContained(long pid) {
        return CONTAINER.matcher(read(pid, "cgroup")).find();
    }

    /** A job's orphans are adopted by its supervisor. */
    private static Set<Long> withSupervisors(Set<Long> roots) {
        Set<Long> all = new HashSet<>(roots);
        roots.forEach(root -> ProcessHandle.of(root)
                .flatMap(ProcessHandle::parent)
                .map(ProcessHandle::pid)
                .filter(parent -> parent > 1)
                .ifPresent(all::add));
        return all;
    }

    private static boolean descendsFrom(ProcessHandle process, Set<Long> ancestors) {
        return Stream.iterate(process, Objects::nonNull, child -> child.parent().orElse(null))
                .limit(DEEPEST_TREE)
                .anyMatch(each -> ancestors.contains(each.pid()));
    }

    private static String describe(ProcessHandle process) {
        String program = read(process.pid(), "comm").strip();
        String text =
                process.info().user().map(user -> user + "'s ").orElse("") + (program.isEmpty() ? "program" : program);
        return Text.abbreviate(text.replaceAll("\\p{C}", "?"), LONGEST_DESCRIPTION);
    }

    /** Empty if the process has gone or is not ours to read. */
    private static String read(long pid, String file) {
        try (InputStream content = Files.newInputStream(Path.of("/proc", Long.toString(pid), file))) {
            return new String(content.readNBytes(LONGEST_FILE), StandardCharsets.UTF_8);
        } catch (IOException unreadable) {
            return "";
        }
    }

    private static boolean isInInitialNamespace() {
        try {
            return Files.readSymbolicLink(Path.of("/proc/self/ns/pid"))
                    .toString()
                    .equals(INITIAL_PID_NAMESPACE);
        } catch (IOException | UnsupportedOperationException noNamespaces) {
            return true;
        }
    }
}
