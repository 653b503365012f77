package io.berth.hardware;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How well each pair of a vendor's cards is connected, by the numbers that its tool gives them. Pure. */
final class Topology {
    /** For each NVLink or Infinity Fabric link, any of which beats every path over PCIe. */
    static final int DIRECT_LINK = 10;

    private static final Pattern TERMINAL_CODE = Pattern.compile("\\e\\[[\\d;]*m");
    private static final Pattern NVIDIA_ROW = Pattern.compile("GPU\\d+");
    private static final Pattern NVLINKS = Pattern.compile("NV(\\d{1,3})");
    private static final Map<String, Integer> PCIE_PATHS = Map.of("PIX", 4, "PXB", 3, "PHB", 2, "NODE", 1);

    private final Map<Integer, Map<Integer, Integer>> scores = new TreeMap<>();

    /** Of {@code nvidia-smi topo -m}, whose first columns are the cards, in the order of its rows. */
    static Topology ofNvidiaMatrix(String output) {
        List<List<String>> rows = TERMINAL_CODE
                .matcher(output)
                .replaceAll("")
                .lines()
                .map(row -> List.of(row.split("\\s+", -1)))
                // A card's row has an X where it meets its own column, which the heading lacks.
                .filter(cells -> NVIDIA_ROW.matcher(cells.get(0)).matches() && cells.contains("X"))
                .toList();
        Topology topology = new Topology();
        for (int from = 0; from < rows.size(); from++) {
            List<String> cells = rows.get(from);
            for (int to = 0; to < Math.min(rows.size(), cells.size() - 1); to++) {
                topology.connect(from, to, nvidiaScore(cells.get(to + 1)));
            }
        }
        return topology;
    }

    private static int nvidiaScore(String cell) {
        Matcher links = NVLINKS.matcher(cell);
        return links.matches() ? DIRECT_LINK * Integer.parseInt(links.group(1)) : PCIE_PATHS.getOrDefault(cell, 0);
    }

    void connect(int one, int other, int score) {
        scores.computeIfAbsent(one, card -> new TreeMap<>()).put(other, score);
        scores.computeIfAbsent(other, card -> new TreeMap<>()).put(one, score);
    }

    int size() {
        return scores.size();
    }

    /** As {@code GpuDevice.links} has them, for the card with that number. */
    Map<String, Integer> links(int card, Map<Integer, String> idsByNumber) {
        Map<String, Integer> links = new TreeMap<>();
        scores.getOrDefault(card, Map.of()).forEach((other, score) -> {
            if (score > 0 && other != card && idsByNumber.containsKey(other)) {
                links.put(idsByNumber.get(other), score);
            }
        });
        return links;
    }
}
