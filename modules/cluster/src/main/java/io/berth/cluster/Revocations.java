package io.berth.cluster;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableSortedMap;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The workers whose certificates are revoked. Each revocation begins a generation, and a certificate states the one in
 * which it was issued, so no clock decides what came first. Lists only grow, and merge in any order.
 *
 * @param byNode the generation that each one's latest revocation began
 */
public record Revocations(Map<String, Long> byNode) {
    public static final int MAX_NODES = 10_000;
    static final Revocations NONE = new Revocations(Map.of());

    private static final Pattern LINE = Pattern.compile("(\\S+) ([0-9]{1,18})");

    public Revocations {
        byNode = ImmutableSortedMap.copyOf(byNode);
    }

    static Revocations parse(String text) throws GeneralSecurityException {
        Map<String, Long> byNode = new HashMap<>();
        for (String line : text.lines().filter(any -> !any.isBlank()).toList()) {
            Matcher parts = LINE.matcher(line.strip());
            if (!parts.matches()) {
                throw new GeneralSecurityException("each line must be a node's name and a number");
            }
            byNode.merge(parts.group(1), Long.parseLong(parts.group(2)), Math::max);
        }
        return new Revocations(byNode);
    }

    /** The time puts it past any generation that a restore from a backup has forgotten. */
    public Revocations and(String node, Instant now) {
        return merge(new Revocations(Map.of(node, Math.max(generation() + 1, now.getEpochSecond()))));
    }

    Revocations merge(Revocations others) {
        Map<String, Long> both = new HashMap<>(byNode);
        others.byNode.forEach((node, generation) -> both.merge(node, generation, Math::max));
        return new Revocations(both);
    }

    long generation() {
        return byNode.values().stream().max(Long::compare).orElse(0L);
    }

    /** Every earlier invite goes with a worker, which may have kept one. A master could issue itself another. */
    boolean cover(Subject subject) {
        return switch (subject.kind()) {
            case MASTER -> false;
            case WORKER -> subject.generation() < byNode.getOrDefault(subject.name(), 0L);
            case INVITE -> subject.generation() < generation();
        };
    }

    String text() {
        return byNode.entrySet().stream()
                .map(entry -> entry.getKey() + " " + entry.getValue() + "\n")
                .collect(joining());
    }
}
