package io.berth.hardware;

import io.berth.api.records.GpuSample;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the JSON of rocm-smi, from ROCm 3 on. Pure. */
final class RocmJson {
    private static final Pattern CARD = Pattern.compile("card(\\d{1,4})");
    private static final Pattern LINK =
            Pattern.compile("\\(Topology\\) Link type between DRM devices (\\d{1,4}) and (\\d{1,4})");

    private RocmJson() {}

    static Reading read(Element report, Topology topology) {
        List<AmdCard> cards = new ArrayList<>();
        for (Element card : report.children()) {
            Matcher name = CARD.matcher(card.name());
            if (name.matches()) {
                cards.add(card(Integer.parseInt(name.group(1)), card));
            }
        }
        return new Reading(AmdCard.cards(cards, topology), report.text("system", "Driver version"), "");
    }

    /** Of {@code --showtopotype}. */
    static Topology topology(Element report) {
        Topology topology = new Topology();
        for (Element link : report.at("system").children()) {
            Matcher pair = LINK.matcher(link.name());
            if (pair.matches() && link.text().equals("XGMI")) {
                topology.connect(
                        Integer.parseInt(pair.group(1)), Integer.parseInt(pair.group(2)), Topology.DIRECT_LINK);
            }
        }
        return topology;
    }

    private static AmdCard card(int number, Element card) {
        GpuSample.Builder sample = GpuSample.newBuilder();
        card.mebibytes("VRAM Total Used Memory (B)").ifPresent(sample::setUsedMemoryMb);
        card.number("GPU use (%)").ifPresent(sample::setUtilizationPercent);
        card.firstNumber("Temperature (Sensor edge) (C)", "Temperature (Sensor junction) (C)")
                .ifPresent(sample::setTemperatureCelsius);
        return new AmdCard(
                number,
                PciAddress.in(card.text("PCI Bus")),
                card.number("Node ID"),
                card.text("Unique ID"),
                card.text("Card series"),
                card.mebibytes("VRAM Total Memory (B)"),
                sample.build());
    }
}
