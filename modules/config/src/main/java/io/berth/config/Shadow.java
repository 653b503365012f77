package io.berth.config;

import java.time.Duration;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The batch system that this worker's machine also belongs to.
 *
 * @param node the machine's name there; empty for its host name
 * @param timeout how long a placeholder may wait before its job gives its GPUs back
 */
public record Shadow(BatchKind kind, BatchSite site, String node, Duration timeout) {
    private static final Pattern NODE = Pattern.compile("\\w[\\w.-]{0,254}");

    static Optional<Shadow> read(Section root) {
        Section fields = root.sectionOrShorthand("shadow", "kind");
        BatchSite site = BatchSite.read(fields);
        String node = fields.get("node")
                .map(value -> value.matching(NODE, "a node's name"))
                .orElse("");
        Duration timeout = fields.get("timeout").map(Value::positiveDuration).orElse(Duration.ofMinutes(1));
        Optional<Value> kind = fields.get("kind");
        if (kind.isEmpty()) {
            root.get("shadow").ifPresent(section -> {
                throw section.refuse("it needs a kind: slurm, pbs or torque.");
            });
        }
        return kind.map(value -> new Shadow(
                BatchKind.read(value, BatchKind.SLURM, BatchKind.PBS, BatchKind.TORQUE), site, node, timeout));
    }
}
