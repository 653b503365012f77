package io.berth.runner.cgroups;

import io.berth.runner.wire.ProcessSpec;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Making and removing a cgroup costs more than a trivial job does, so one that such a job leaves empty passes to the next attempt. Any
 * thread may call it.
 */
public final class SpareCgroups {
    private static final int MOST_KEPT = 64;

    private volatile NodeCgroups node = NodeCgroups.NONE;
    private final Deque<AttemptCgroup> spares = new ArrayDeque<>();

    /** By mark, from an attempt's admission until its start is over. */
    private final Map<String, AttemptCgroup> promised = new HashMap<>();

    public synchronized void use(NodeCgroups parents) {
        node = parents;
        removeAll();
    }

    /** The directories that {@link #take} will give. */
    public synchronized List<String> promise(ProcessSpec spec, String mark) {
        AttemptCgroup spare = isPlain(spec) ? spares.poll() : null;
        if (spare != null) {
            promised.put(mark, spare);
            return spare.directories();
        }
        return node.directoriesOf(nameOf(spec, mark));
    }

    /** For a start that has not yet made a process. */
    public AttemptCgroup take(ProcessSpec spec, String mark) {
        AttemptCgroup cgroup = withdraw(mark)
                .map(spare -> spare.passedOn(spec.getLimits()))
                .orElseGet(() -> node.create(nameOf(spec, mark), spec.getLimits()));
        if (isPlain(spec)) {
            cgroup.leaveTo(this::keep);
        }
        return cgroup;
    }

    /** For a start that is over, whether or not it came to {@link #take}. */
    public void settle(String mark) {
        withdraw(mark).ifPresent(AttemptCgroup::remove);
    }

    public synchronized void removeAll() {
        spares.forEach(AttemptCgroup::remove);
        spares.clear();
    }

    private synchronized Optional<AttemptCgroup> withdraw(String mark) {
        return Optional.ofNullable(promised.remove(mark));
    }

    private synchronized void keep(AttemptCgroup spare) {
        if (spares.size() < MOST_KEPT && node != NodeCgroups.NONE) {
            spares.push(spare);
        } else {
            spare.remove();
        }
    }

    private static String nameOf(ProcessSpec spec, String mark) {
        return isPlain(spec) ? NodeCgroups.plainName(mark) : NodeCgroups.nameOf(spec.getId(), mark);
    }

    /** A cap must count one attempt alone. An operator looks for a GPU job's cgroup by name, and so does root for an attempt that it marked. */
    private static boolean isPlain(ProcessSpec spec) {
        return spec.getLimits().getMemoryMb() == 0
                && spec.getGrant().getGpusCount() == 0
                && spec.getMark().isEmpty();
    }
}
