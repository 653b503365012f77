package io.berth.hardware;

import io.berth.api.records.GpuSample;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Reads the JSON of amd-smi, whose subcommands each tell a part of what there is to know of every card. Pure. */
final class AmdSmiJson {
    /** A process that works on one card is listed on all the others, with a few pages on each. */
    private static final int LEAST_WORKING_MEMORY_MB = 16;

    private AmdSmiJson() {}

    /** @param listing decides which cards there are */
    static Reading read(Element listing, Element... details) {
        Map<Integer, List<Element>> parts = new TreeMap<>();
        entries(listing).forEach(entry -> parts.put(numberOf(entry), new ArrayList<>(entry.children())));
        Arrays.stream(details)
                .flatMap(AmdSmiJson::entries)
                .forEach(entry ->
                        parts.getOrDefault(numberOf(entry), new ArrayList<>()).addAll(entry.children()));
        List<Element> gpus =
                parts.values().stream().map(all -> new Element("", "", all)).toList();
        String version = gpus.stream()
                .flatMap(gpu -> Stream.of(gpu.text("driver", "version"), gpu.text("driver", "driver_version")))
                .filter(text -> !text.isEmpty() && !text.equals("N/A"))
                .findFirst()
                .orElse("");
        return new Reading(AmdCard.cards(gpus.stream().map(AmdSmiJson::card).toList(), topology(gpus)), version, "");
    }

    /** Older releases print a bare array, and newer ones wrap it. */
    static Stream<Element> entries(Element report) {
        Element wrapped = report.at("gpu_data");
        return (wrapped.exists() ? wrapped : report)
                .children().stream().filter(entry -> entry.number("gpu").isPresent());
    }

    private static int numberOf(Element entry) {
        return entry.number("gpu").orElseThrow();
    }

    private static AmdCard card(Element gpu) {
        GpuSample.Builder sample = GpuSample.newBuilder();
        value(gpu.at("mem_usage", "used_vram")).number().ifPresent(sample::setUsedMemoryMb);
        value(gpu.at("usage", "gfx_activity")).number().ifPresent(sample::setUtilizationPercent);
        Stream.of("edge", "hotspot")
                .flatMapToInt(sensor -> value(gpu.at("temperature", sensor)).number().stream())
                .findFirst()
                .ifPresent(sample::setTemperatureCelsius);
        for (Element listed : gpu.at("process_list").children()) {
            Element process = listed.at("process_info");
            int memoryMb =
                    value(process.at("memory_usage", "vram_mem")).mebibytes().orElse(0);
            if (memoryMb >= LEAST_WORKING_MEMORY_MB) {
                process.number("pid")
                        .ifPresent(
                                pid -> sample.addProcessesBuilder().setPid(pid).setMemoryMb(memoryMb));
            }
        }
        return new AmdCard(
                numberOf(gpu),
                PciAddress.in(gpu.text("bdf")),
                gpu.number("node_id"),
                gpu.text("asic", "asic_serial"),
                gpu.text("asic", "market_name"),
                value(gpu.at("mem_usage", "total_vram")).number(),
                sample.build());
    }

    private static Topology topology(List<Element> gpus) {
        Topology topology = new Topology();
        for (Element gpu : gpus) {
            gpu.at("links").children().stream()
                    .filter(link -> link.text("link_type").equals("XGMI"))
                    .flatMapToInt(link -> link.number("gpu").stream())
                    .forEach(other -> topology.connect(numberOf(gpu), other, Topology.DIRECT_LINK));
        }
        return topology;
    }

    /** Newer releases pair each number with its unit. What they call MB is MiB. */
    private static Element value(Element measure) {
        return measure.children().isEmpty() ? measure : measure.at("value");
    }
}
