package io.berth.hardware;

import io.berth.api.records.GpuSample;
import java.nio.file.Files;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import oshi.hardware.GraphicsCard;

/**
 * The Intel GPUs that have a driver, from sysfs, with the names that OSHI has for them. Their memory stays unknown: what
 * OSHI gives for it is the size of a window on the bus.
 */
final class IntelOnLinux implements GpuProbe {
    private static final String INTEL = "0x8086";

    private final Platform platform;
    private final Supplier<Map<String, String>> lookUpNames;
    private @Nullable Map<String, String> namesByDeviceId;

    IntelOnLinux(Platform platform, Supplier<Map<String, String>> lookUpNames) {
        this.platform = platform;
        this.lookUpNames = lookUpNames;
    }

    /** Runs lspci or lshw, which is why it is put off until there is a card to name. */
    static Map<String, String> namesFromOshi() {
        return new oshi.nativefree.SystemInfo()
                .getHardware().getGraphicsCards().stream()
                        .filter(card -> card.getVendor().contains("Intel"))
                        .collect(Collectors.toMap(
                                GraphicsCard::getDeviceId, GraphicsCard::getName, (first, twin) -> first));
    }

    @Override
    public String name() {
        return "OSHI";
    }

    @Override
    public Optional<String> absence() {
        return Optional.empty();
    }

    @Override
    public Reading read() {
        return new Reading(platform.pciGpus(INTEL).stream()
                .filter(this::isUsable)
                .map(this::card)
                .toList());
    }

    /** A container sees all of its host's cards in sysfs, but has device files only for those that it was given. */
    private boolean isUsable(String address) {
        return platform.list(Platform.PCI_DEVICES + address + "/drm").stream()
                .anyMatch(node -> node.startsWith("renderD") && Files.exists(platform.path("/dev/dri/" + node)));
    }

    private Card card(String address) {
        if (namesByDeviceId == null) {
            namesByDeviceId = lookUpNames.get();
        }
        String name = namesByDeviceId.getOrDefault(platform.text(Platform.PCI_DEVICES + address + "/device"), "");
        return new Card(
                Card.device(Vendors.INTEL, "intel@" + address, name, OptionalInt.empty())
                        .setUnifiedMemory(XpuJson.isIntegrated(address)),
                GpuSample.newBuilder(),
                address);
    }
}
