package io.berth.config;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * One entry of {@code pools}. docs/pools.md says what each setting means.
 *
 * @param node the one that runs it; empty for whichever has this configuration
 * @param users whose jobs it takes; empty for its own account's and admins'
 */
public record PoolSettings(
        String name,
        BatchKind kind,
        String node,
        int maxWorkers,
        PilotSize size,
        PilotStart start,
        Duration idleTimeout,
        Duration startTimeout,
        Optional<List<String>> users,
        Map<String, String> labels) {
    private static final int MOST_POOLS = 64;
    private static final int MOST_WORKERS = 1000;
    private static final List<String> ONLY_FOR_BATCH_SYSTEMS = List.of("queue", "partition", "account", "directives");
    private static final Pattern NAME = Pattern.compile("[A-Za-z][A-Za-z0-9_-]{0,31}");
    private static final Pattern USER = Pattern.compile("\\*|\\w[\\w.@$-]{0,255}");

    static List<PoolSettings> readAll(Section root) {
        Map<String, PoolSettings> byName = new LinkedHashMap<>();
        for (Value item : root.get("pools").map(Value::items).orElse(List.of())) {
            PoolSettings pool = read(item, root);
            if (byName.put(pool.name(), pool) != null) {
                throw item.refuse("two pools are named '" + pool.name() + "'.");
            }
            if (byName.size() > MOST_POOLS) {
                throw item.refuse("there can be at most " + MOST_POOLS + " pools.");
            }
        }
        return List.copyOf(byName.values());
    }

    public boolean runsOn(String nodeName) {
        return node.isEmpty() || node.equals(nodeName);
    }

    private static PoolSettings read(Value item, Section root) {
        if (!(item.content() instanceof Value.Mapping)) {
            throw item.isNot("each pool as {name: hpc, kind: slurm, max_workers: 4, cpus: 8}");
        }
        Section fields = root.item(item);
        String name = fields.get("name")
                .orElseThrow(() -> item.refuse("each pool needs a name."))
                .matching(NAME, "a name of up to 32 letters, digits, _ and -");
        BatchKind kind = BatchKind.read(
                fields.get("kind")
                        .orElseThrow(
                                () -> item.refuse("the pool '" + name + "' needs a kind: slurm, pbs, torque or ssh.")),
                BatchKind.values());
        PilotStart start = PilotStart.read(fields);
        int hosts = start.hosts().size();
        if ((kind == BatchKind.SSH) == (hosts == 0)) {
            throw item.refuse("the pool '" + name + "' "
                    + (hosts == 0 ? "needs a list of hosts." : "lists hosts, which only a pool of kind ssh has."));
        }
        for (String key : kind == BatchKind.SSH ? ONLY_FOR_BATCH_SYSTEMS : List.of("ssh_options")) {
            fields.get(key).ifPresent(value -> {
                throw value.refuse("a pool of kind " + kind + " has no use for it. Remove it.");
            });
        }
        int maxWorkers = fields.get("max_workers")
                .map(value -> value.wholeNumber(MOST_WORKERS))
                .orElse(Math.max(1, hosts));
        return new PoolSettings(
                name,
                kind,
                fields.get("node").map(NodeNames::read).orElse(""),
                hosts == 0 ? maxWorkers : Math.min(maxWorkers, hosts),
                PilotSize.read(fields, kind),
                start,
                fields.get("idle_timeout").map(Value::positiveDuration).orElse(Duration.ofMinutes(5)),
                fields.get("start_timeout").map(Value::positiveDuration).orElse(Duration.ofMinutes(10)),
                fields.get("users")
                        .map(list -> list.items().stream()
                                .map(user -> user.matching(USER, "a list of accounts, or '*' for everyone"))
                                .toList()),
                Settings.checkedLabels(fields.openMapping("labels")));
    }
}
