package io.berth.runner.cgroups;

import io.berth.api.records.AttemptId;
import io.berth.api.v1.Enforcement;
import io.berth.runner.wire.Limits;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Where this process may make cgroups: beneath its own, and so within every limit that it is under itself. It has one
 * parent in each hierarchy that adds something.
 */
public final class NodeCgroups {
    public static final NodeCgroups NONE = new NodeCgroups(List.of(), "");

    /** Holds Berth's own processes. A process in a cgroup of this name has been given that cgroup's parent. */
    static final String LEAF = "berth-node";

    /** These list, signal and remove their jobs' cgroups without looking beneath them. */
    private static final Pattern BATCH_SYSTEM =
            Pattern.compile("/([^/]*slurmstepd[^/]*\\.scope|slurm[^/.]*|pbs_jobs[^/]*|pbspro[^/]*|torque)/");

    private static final int DIGEST_DIGITS = 8;

    private final List<Cgroup> parents;
    private final String prefix;

    private NodeCgroups(List<Cgroup> parents, String prefix) {
        this.parents = List.copyOf(parents);
        this.prefix = prefix;
    }

    /**
     * Tries each hierarchy by making a cgroup in it.
     *
     * @param owner a directory that no other user of cgroups on the machine has, to keep their names apart
     * @param remarks told why a hierarchy cannot be used in full
     */
    public static NodeCgroups prepare(Path owner, Consumer<String> remarks) {
        return prepare(OwnCgroup.ofThisProcess(), owner, remarks);
    }

    static NodeCgroups prepare(List<OwnCgroup> owns, Path owner, Consumer<String> remarks) {
        if (owns.stream().anyMatch(own -> BATCH_SYSTEM.matcher(own.path()).find())) {
            remarks.accept("Jobs get no cgroups, because the node runs in a batch system's, which is left as it is");
            return NONE;
        }
        String prefix = "berth-" + digest(owner.toString()) + "-";
        List<Cgroup> parents = new ArrayList<>();
        Set<Cgroup.Feature> found = EnumSet.noneOf(Cgroup.Feature.class);
        for (OwnCgroup own : owns) {
            Path directory = own.directory().endsWith(LEAF)
                    ? own.directory().resolve("..").normalize()
                    : own.directory();
            Set<Cgroup.Feature> features = featuresBeneath(
                    Cgroup.inspect(directory),
                    prefix,
                    why -> remarks.accept("Jobs get no limits from the cgroup " + directory + ", because " + why));
            if (found.addAll(features)) {
                parents.add(new Cgroup(directory, features));
            }
        }
        return new NodeCgroups(parents, prefix);
    }

    List<String> directoriesOf(String name) {
        return named(name).stream().map(cgroup -> cgroup.directory().toString()).toList();
    }

    AttemptCgroup create(String name, Limits limits) {
        return AttemptCgroup.create(named(name), limits);
    }

    /** Removes what the owner left behind and no process is in. No attempt may be starting. */
    public void sweep() {
        parents.stream()
                .flatMap(parent -> parent.children().stream())
                .filter(child ->
                        child.name().startsWith(prefix) && child.allProcesses().isEmpty())
                .forEach(Cgroup::remove);
    }

    /** What cgroups do not see to is left as it is in {@code otherwise}. */
    public Enforcement enforcement(Enforcement otherwise) {
        Enforcement.Builder enforcement = otherwise.toBuilder();
        version(parent -> parent.has(Cgroup.Feature.CPU_WEIGHT)).ifPresent(enforcement::setCpu);
        version(parent -> parent.has(Cgroup.Feature.MEMORY)).ifPresent(enforcement::setMemory);
        version(parent -> true).ifPresent(enforcement::setKill);
        return enforcement.build();
    }

    /** One in each hierarchy, which need not exist. */
    List<Cgroup> named(String name) {
        return parents.stream().map(parent -> parent.child(prefix + name)).toList();
    }

    /** The mark tells it from an attempt that had its id before the jobs were wiped. */
    static String nameOf(AttemptId id, String mark) {
        return id.getJob() + "." + id.getIndex() + "." + id.getNumber() + "-" + digest(mark);
    }

    /** For one that may pass from attempt to attempt. */
    static String plainName(String mark) {
        return "plain-" + UUID.nameUUIDFromBytes(mark.getBytes(StandardCharsets.UTF_8));
    }

    private Optional<String> version(Predicate<Cgroup> wanted) {
        return parents.stream()
                .filter(wanted)
                .findFirst()
                .map(parent -> parent.has(Cgroup.Feature.UNIFIED) ? "cgroup2" : "cgroup1");
    }

    private static Set<Cgroup.Feature> featuresBeneath(Cgroup parent, String prefix, Consumer<String> obstacles) {
        boolean unified = parent.has(Cgroup.Feature.UNIFIED);
        // Version 2 lets a process be moved only by one who may write to the cgroup above both places.
        if (!Files.isWritable(parent.directory())
                || (unified && !Files.isWritable(parent.directory().resolve(Cgroup.PROCESSES)))) {
            obstacles.accept("this account may not write to it");
            return Set.of();
        }
        if (parent.read("memory.use_hierarchy").equals("0")) {
            obstacles.accept("memory.use_hierarchy is off, so they would escape its own limit");
            return Set.of();
        }
        if (unified) {
            Controllers.handDown(parent).ifPresent(obstacles);
        }
        Cgroup trial = parent.child(prefix + "trial");
        if (!trial.make()) {
            obstacles.accept("no cgroup can be made in it");
            return Set.of();
        }
        Set<Cgroup.Feature> features = Cgroup.inspect(trial.directory()).features();
        trial.remove();
        return features;
    }

    private static String digest(String text) {
        return UUID.nameUUIDFromBytes(text.getBytes(StandardCharsets.UTF_8))
                .toString()
                .substring(0, DIGEST_DIGITS);
    }
}
