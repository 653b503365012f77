package io.berth.main.doctor;

import io.berth.api.Text;
import io.berth.api.v1.Gpu;
import io.berth.api.v1.Node;
import io.berth.config.ConfigException;
import io.berth.config.Settings;
import io.berth.hardware.InstalledGpu;
import io.berth.hardware.Machine;
import io.berth.hardware.ProbeResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Whether this machine's GPUs can be read and are well, and which of the cluster's are sick. */
final class GpusCheck {
    private static final Path PCI_DEVICES = Path.of("/sys/bus/pci/devices");

    /** Intel's cards are found without a tool. */
    private record Vendor(String name, String pciId, String tool, String advice) {}

    private static final List<Vendor> VENDORS = List.of(
            new Vendor(
                    "nvidia", "0x10de", "nvidia-smi", "Install NVIDIA's driver, as with `sudo ubuntu-drivers install`"),
            new Vendor("amd", "0x1002", "amd-smi", "Install ROCm's amd-smi, as with `sudo apt install amd-smi`"));

    private GpusCheck() {}

    static List<Finding> run(Situation situation, Supplier<List<Visit>> visits) {
        List<Finding> findings = new ArrayList<>(situation
                .settings()
                .filter(settings -> settings.membership().role().isWorker())
                .map(GpusCheck::ofThisMachine)
                .orElse(List.of()));
        // The node may have another PATH than this shell, and it remembers a card that has vanished.
        Optional<Node> told = Visit.ownNode(situation, visits.get())
                .filter(own -> findings.stream().anyMatch(finding -> finding.level() == Finding.Level.FAILED));
        List<Node> nodes = Visit.nodes(visits.get());
        nodes.stream()
                .filter(node -> !told.equals(Optional.of(node)))
                .flatMap(GpusCheck::sickOf)
                .forEach(findings::add);
        if (findings.isEmpty() && nodes.isEmpty()) {
            return situation.withSettings(settings -> Finding.skipped("A master runs no jobs."));
        }
        return Finding.orOk(
                findings,
                "The cluster has "
                        + Text.count(nodes.stream().mapToInt(Node::getGpusCount).sum(), "GPU") + ", and none is sick.");
    }

    private static Stream<Finding> sickOf(Node node) {
        return node.getGpusList().stream()
                .filter(gpu -> gpu.getCondition() == Gpu.Condition.SICK)
                .map(gpu -> Finding.warning(
                        "GPU " + gpu.getIndex() + " of " + node.getName() + " is sick: " + gpu.getReason(),
                        "Run `berth doctor` on " + node.getName() + ", as the node's owner."));
    }

    private static List<Finding> ofThisMachine(Settings settings) {
        Machine.Inspection machine = Machine.inspect(settings);
        boolean declared = settings.gpus().isPresent();
        List<Finding> findings = new ArrayList<>(ofReadings(machine.probes(), machine.gpus()));
        if (findings.isEmpty() && !declared) {
            findings.addAll(unread(PCI_DEVICES, machine.gpus()));
        }
        if (findings.isEmpty() && settings.gpuOffer().namesCards()) {
            try {
                Machine.detect(settings);
            } catch (ConfigException misfit) {
                findings.add(Finding.failed(
                        String.valueOf(misfit.getMessage()), "`berth hardware` lists the cards that there are."));
            }
        }
        if (declared) {
            return Finding.orOk(
                    findings,
                    "The settings declare " + Text.count(machine.gpus().size(), "GPU") + ", so no tool is asked.");
        }
        return Finding.orOk(
                findings,
                machine.gpus().isEmpty()
                        ? "This machine has no GPU."
                        : "This machine has " + Text.count(machine.gpus().size(), "GPU") + ", and none is sick.");
    }

    static List<Finding> ofReadings(List<ProbeResult> probes, List<InstalledGpu> gpus) {
        List<Finding> findings = new ArrayList<>();
        probes.stream()
                .filter(probe -> probe.status() == ProbeResult.Status.FAILED)
                .forEach(
                        probe -> findings.add(
                                Finding.failed(
                                        probe.probe() + " " + probe.detail(),
                                        "Run `" + probe.probe()
                                                + "` by hand, and read `sudo dmesg | tail`. After a driver's upgrade, reboot. If it is only slow, raise probe_timeout.")));
        for (InstalledGpu gpu : gpus) {
            String trouble = gpu.sample().getFault().isEmpty()
                    ? gpu.sample().getUnread()
                    : gpu.sample().getFault();
            if (!trouble.isEmpty()) {
                // One that is left out is known to be bad, or is nobody's concern.
                findings.add(new Finding(
                        gpu.isOffered() ? Finding.Level.FAILED : Finding.Level.WARNING,
                        "GPU " + gpu.device().getIndex() + " (" + gpu.device().getModel() + ") " + trouble + ".",
                        "Read `sudo dmesg | tail`, and reset the card or reboot. Until then it gets no job."));
            }
        }
        return findings;
    }

    /** The vendors that have cards on the bus, of which no tool lists any. */
    static List<Finding> unread(Path devices, List<InstalledGpu> gpus) {
        List<Finding> findings = new ArrayList<>();
        for (Vendor vendor : VENDORS) {
            List<String> addresses = Stream.ofNullable(devices.toFile().list())
                    .flatMap(Arrays::stream)
                    .filter(address -> isCardOf(vendor, devices.resolve(address)))
                    .sorted()
                    .toList();
            if (!addresses.isEmpty()
                    && gpus.stream().noneMatch(gpu -> gpu.device().getVendor().equals(vendor.name()))) {
                findings.add(Finding.warning(
                        "The PCI bus has " + Text.count(addresses.size(), vendor.name() + " card") + " ("
                                + String.join(", ", addresses) + "), but " + vendor.tool()
                                + " is missing or lists none.",
                        vendor.advice() + ". In a container, pass the cards in. To do without any GPU, set gpus: 0."));
            }
        }
        return findings;
    }

    /** A display controller or an accelerator, unless it is kept for a virtual machine. */
    private static boolean isCardOf(Vendor vendor, Path device) {
        try {
            Path driver = device.resolve("driver");
            return Files.readString(device.resolve("vendor")).strip().equals(vendor.pciId())
                    && Files.readString(device.resolve("class")).strip().matches("0x(03|12).*")
                    && !(Files.isSymbolicLink(driver)
                            && Files.readSymbolicLink(driver).endsWith("vfio-pci"));
        } catch (IOException unplugged) {
            return false;
        }
    }
}
