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
        return root.get("pools", list -> readList(list, root))
                .shownAs(pools ->
                        SettingText.of(pools.stream().map(PoolSettings::name).toList()))
                .orNone()
                .orElse(List.of());
    }

    private static List<PoolSettings> readList(Value list, Section root) {
        Map<String, PoolSettings> byName = new LinkedHashMap<>();
        for (Value item : list.items()) {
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
        Section fields = root.item("pools", item, "each pool as {name: hpc, kind: slurm, max_workers: 4, cpus: 8}");
        String name = fields.get("name", value -> value.matching(NAME, "a name of up to 32 letters, digits, _ and -"))
                .orNone()
                .orElseThrow(() -> item.refuse("each pool needs a name."));
        BatchKind kind = fields.get("kind", value -> BatchKind.read(value, BatchKind.values()))
                .orNone()
                .orElseThrow(() -> item.refuse("the pool '" + name + "' needs a kind: slurm, pbs, torque or ssh."));
        PilotStart start = PilotStart.read(fields);
        int hosts = start.hosts().size();
        if ((kind == BatchKind.SSH) == (hosts == 0)) {
            throw item.refuse("the pool '" + name + "' "
                    + (hosts == 0 ? "needs a list of hosts." : "lists hosts, which only a pool of kind ssh has."));
        }
        for (String key : kind == BatchKind.SSH ? ONLY_FOR_BATCH_SYSTEMS : List.of("ssh_options")) {
            fields.written(key).ifPresent(value -> {
                throw value.refuse("a pool of kind " + kind + " has no use for it. Remove it.");
            });
        }
        int maxWorkers = fields.get(
                        "max_workers",
                        value -> Math.min(value.wholeNumber(MOST_WORKERS), hosts == 0 ? MOST_WORKERS : hosts))
                .orElse(Math.max(1, hosts));
        return new PoolSettings(
                name,
                kind,
                fields.get("node", NodeNames::read).orElse(""),
                maxWorkers,
                PilotSize.read(fields, kind),
                start,
                fields.get("idle_timeout", Value::positiveDuration).orElse(Duration.ofMinutes(5)),
                fields.get("start_timeout", Value::positiveDuration).orElse(Duration.ofMinutes(10)),
                fields.get(
                                "users",
                                list -> list.each(
                                        user -> user.matching(USER, "a list of accounts, or '*' for everyone")))
                        .orNone(),
                Labels.read(fields));
    }
}
