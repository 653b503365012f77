package io.berth.store;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import com.google.protobuf.MessageLite;
import io.berth.api.JobStates;
import io.berth.api.bus.Batch;
import io.berth.api.records.Changes;
import io.berth.api.records.CommandList;
import io.berth.api.records.Environment;
import io.berth.api.records.JobRecord;
import io.berth.api.records.NodeRecord;
import io.berth.api.records.ScheduleRecord;
import io.berth.api.records.TokenRecord;
import io.berth.api.records.UsageRecord;
import io.berth.api.v1.JobState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Makes up the simulation's batches, and judges what leaders and disks show of them. Each batch writes its own serial
 * number into one record, so any state names the batch that it ends with, and that names all before it.
 */
final class Ledger {
    /** A promise was broken. */
    static final class Violation extends AssertionError {
        private static final long serialVersionUID = 1L;

        Violation(String message) {
            super(message);
        }
    }

    /** A batch, with all the records that exist after it by table and key. */
    static final class Entry {
        final @Nullable Entry parent;
        final int depth;
        final long epoch;
        final Changes changes;
        final Map<String, MessageLite> records;

        Entry(@Nullable Entry parent, long epoch, Changes changes, Map<String, MessageLite> records) {
            this.parent = parent;
            this.depth = parent == null ? 0 : parent.depth + 1;
            this.epoch = epoch;
            this.changes = changes;
            this.records = records;
        }
    }

    private final Random random;
    private final List<Entry> proposed = new ArrayList<>();
    private final List<Entry> history = new ArrayList<>();
    private final Map<Long, Entry> inheritedByEpoch = new HashMap<>();
    private final Set<Long> shownIds = new HashSet<>();

    Ledger(Random random) {
        this.random = random;
        proposed.add(new Entry(null, 0, Changes.newBuilder().setNextJobId(1).build(), Map.of()));
        history.add(proposed.get(0));
    }

    long newestEpoch() {
        return inheritedByEpoch.keySet().stream()
                .mapToLong(epoch -> epoch)
                .max()
                .orElse(0);
    }

    /** Submits a job, and may end, purge or revive others and change every other table. */
    Entry propose(Entry parent, long epoch) {
        int serial = proposed.size();
        long id = parent.changes.getNextJobId();
        Environment environment = Records.environment("e" + random.nextInt(4));
        Changes.Builder changes = Changes.newBuilder()
                .setNextJobId(id + 1)
                .addUsages(UsageRecord.newBuilder().setUser("ada").setTime(serial))
                .addEnvironments(environment)
                .addJobs(Records.using(
                        environment, Records.job(id, JobState.RUNNING).setSubmitTime(serial)))
                .addTasks(Records.task(id, JobState.RUNNING))
                .addCommandLists(CommandList.newBuilder().setJob(id).setLines(ByteString.copyFromUtf8(serial + "\n")));
        for (MessageLite record : parent.records.values()) {
            if (record instanceof JobRecord job && random.nextBoolean()) {
                if (JobStates.hasEnded(job.getState())) {
                    changes.addPurgedJobs(job.getId());
                } else {
                    changes.addJobs(job.toBuilder().setState(JobState.FAILED).setEndTime(serial))
                            .addTasks(Records.task(job.getId(), JobState.FAILED));
                }
            }
        }
        long old = 1L + random.nextInt((int) id);
        if (old < id && !parent.records.containsKey("jobs " + old) && random.nextInt(4) == 0) {
            changes.addJobs(Records.job(old, JobState.QUEUED));
        }
        String name = "n" + random.nextInt(3);
        switch (random.nextInt(6)) {
            case 0 -> changes.addNodes(NodeRecord.newBuilder().setName(name).setMemoryMb(serial));
            case 1 -> changes.addRemovedNodes(name);
            case 2 ->
                changes.addRemovedSchedules(name)
                        .addSchedules(Records.schedule(name).setLastJob(id));
            case 3 -> changes.addRemovedSchedules(name);
            default -> changes.addTokens(TokenRecord.newBuilder().setId(name).setRevokeTime(serial));
        }
        Entry entry = new Entry(parent, epoch, changes.build(), after(parent.records, changes.build()));
        proposed.add(entry);
        return entry;
    }

    void acknowledged(Entry entry, Sql leadersDisk) {
        happened(entry);
        check(shownIds.add(entry.changes.getNextJobId() - 1), "a job id was given out twice");
        check(inspect(leadersDisk).depth >= entry.depth, "an acknowledged batch cannot be read on the leader");
    }

    /** Returns what the new leader builds on. */
    Entry tookOver(Batch live) {
        Entry inherited = named(live.getChanges().getUsagesList());
        happened(inherited);
        check(inheritedByEpoch.put(live.getEpoch(), inherited) == null, "two leaders won one epoch");
        for (Entry missed : history.subList(inherited.depth + 1, history.size())) {
            check(missed.epoch >= live.getEpoch(), "a committed batch was lost in a takeover");
        }
        List<MessageLite> running = inherited.records.values().stream()
                .filter(record -> record instanceof JobRecord job && !JobStates.hasEnded(job.getState()))
                .toList();
        check(
                Set.copyOf(running).equals(Set.copyOf(live.getChanges().getJobsList()))
                        && live.getChanges().getNextJobId() == inherited.changes.getNextJobId(),
                "a leader began from a state that never existed");
        return inherited;
    }

    /** A disk's rows must be exactly those after some committed batch, which is returned. */
    Entry inspect(Sql disk) {
        Entry last = named(disk.transaction(() -> disk.records(UsageRecord.parser(), "SELECT record FROM usages")));
        Set<List<Object>> expected = new HashSet<>();
        last.records.forEach(
                (key, record) -> expected.add(List.of(key.substring(0, key.indexOf(' ')), record.toByteString())));
        Set<List<Object>> found = new HashSet<>();
        disk.transaction(() -> {
            for (Table<?> table : Schema.TABLES) {
                if (!table.equals(Schema.TOMBSTONES)) {
                    disk.forEachRow(
                            "SELECT record FROM " + table.name(),
                            List.of(),
                            row -> found.add(List.of(table.name(), ByteString.copyFrom(row.getBytes(1)))));
                }
            }
            return found;
        });
        check(found.equals(expected), "a disk holds a state that never existed");
        happened(last);
        return last;
    }

    boolean isNewest(Entry entry) {
        return entry.depth == history.size() - 1;
    }

    static void check(boolean promise, String broken) {
        if (!promise) {
            throw new Violation(broken);
        }
    }

    private Entry named(List<UsageRecord> usages) {
        return proposed.get(usages.isEmpty() ? 0 : (int) usages.get(0).getTime());
    }

    private void happened(Entry entry) {
        if (entry.depth < history.size()) {
            check(history.get(entry.depth).equals(entry), "two histories diverged");
            return;
        }
        happened(requireNonNull(entry.parent));
        inheritedByEpoch.forEach((epoch, inherited) ->
                check(epoch <= entry.epoch, "a batch appeared after a later leader had begun without it"));
        history.add(entry);
    }

    private static Map<String, MessageLite> after(Map<String, MessageLite> before, Changes changes) {
        Map<String, MessageLite> records = new TreeMap<>(before);
        changes.getRemovedNodesList().forEach(name -> records.remove("nodes " + name));
        changes.getRemovedSchedulesList().forEach(name -> records.remove("schedules " + name));
        changes.getJobsList().forEach(job -> records.put("jobs " + job.getId(), job));
        changes.getTasksList().forEach(task -> records.put("tasks " + task.getJob(), task));
        changes.getCommandListsList().forEach(list -> records.put("command_lists " + list.getJob(), list));
        changes.getEnvironmentsList()
                .forEach(environment ->
                        records.put("environments " + environment.getDigest().toStringUtf8(), environment));
        changes.getUsagesList().forEach(usage -> records.put("usages " + usage.getUser(), usage));
        changes.getNodesList().forEach(node -> records.put("nodes " + node.getName(), node));
        changes.getTokensList().forEach(token -> records.put("tokens " + token.getId(), token));
        for (ScheduleRecord schedule : changes.getSchedulesList()) {
            records.put("schedules " + schedule.getDraft().getJob().getSpec().getName(), schedule);
        }
        for (long job : changes.getPurgedJobsList()) {
            List.of("jobs ", "tasks ", "command_lists ").forEach(table -> records.remove(table + job));
        }
        Set<ByteString> used = new HashSet<>();
        for (MessageLite record : records.values()) {
            if (record instanceof JobRecord job) {
                used.add(job.getSpec().getEnvironmentDigest());
            }
        }
        records.values()
                .removeIf(
                        record -> record instanceof Environment environment && !used.contains(environment.getDigest()));
        return records;
    }
}
