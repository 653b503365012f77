package io.berth.config;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The batch system that this worker's machine also belongs to.
 *
 * @param node the machine's name there; by default its host name, up to the first dot
 * @param timeout how long a placeholder may wait before its job gives its GPUs back
 */
public record Shadow(BatchKind kind, BatchSite site, String node, Duration timeout) {
    private static final Pattern NODE = Pattern.compile("\\w[\\w.-]{0,254}");

    private static final Pattern PLACEMENT = Pattern.compile("(^|[\\s,]|-l)(select|nodes)=|(^|\\s)(--nodelist|-w)");

    static Optional<Shadow> read(Section root, Map<String, String> env) {
        Section fields = root.sectionOrShorthand("shadow", "kind");
        Optional<BatchKind> kind = fields.get(
                        "kind", value -> BatchKind.read(value, BatchKind.SLURM, BatchKind.PBS, BatchKind.TORQUE))
                .orNone();
        BatchSite site = BatchSite.read(fields);
        if (site.directives().stream().anyMatch(PLACEMENT.asPredicate())) {
            throw fields.written("directives")
                    .orElseThrow()
                    .refuse(
                            "a placeholder's node and cores are its job's, so leave out select=, nodes= and --nodelist.");
        }
        String node = fields.get("node", value -> value.matching(NODE, "a node's name"))
                .orDetected(() -> NodeNames.ofThisHost(env).replaceFirst("\\..*", ""));
        Duration timeout = fields.get("timeout", Value::positiveDuration).orElse(Duration.ofMinutes(1));
        if (kind.isEmpty()) {
            root.written("shadow").ifPresent(section -> {
                throw section.refuse("it needs a kind: slurm, pbs or torque.");
            });
        }
        return kind.map(given -> new Shadow(given, site, node, timeout));
    }
}
