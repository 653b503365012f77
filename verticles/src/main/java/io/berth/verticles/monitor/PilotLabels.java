package io.berth.verticles.monitor;

import io.berth.api.v1.Node;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Every pilot has a new name, and Prometheus keeps each series that it has seen. So in the metrics a pilot goes by its
 * pool and the lowest number that was free when it was first seen, as in {@code hpc/1}. No node's name has a slash. One
 * thread at a time may use it.
 */
final class PilotLabels {
    private Map<String, String> byName = Map.of();

    /** The same workers, with each pilot under its label. Pilots that are not among them are forgotten. */
    List<Node> relabel(List<Node> workers) {
        List<Node> pilots = workers.stream()
                .filter(worker -> !worker.getAd().getPool().isEmpty())
                .toList();
        Map<String, String> labels = new HashMap<>(byName);
        labels.keySet().retainAll(pilots.stream().map(Node::getName).collect(Collectors.toSet()));
        Set<String> taken = new HashSet<>(labels.values());
        pilots.forEach(pilot -> labels.computeIfAbsent(
                pilot.getName(), unseen -> take(pilot.getAd().getPool(), taken)));
        byName = labels;
        return workers.stream()
                .map(worker -> worker.toBuilder()
                        .setName(labels.getOrDefault(worker.getName(), worker.getName()))
                        .build())
                .toList();
    }

    private static String take(String pool, Set<String> taken) {
        int number = 1;
        while (!taken.add(pool + "/" + number)) {
            number++;
        }
        return pool + "/" + number;
    }
}
