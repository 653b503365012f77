package io.berth.hardware;

import io.berth.api.records.GpuSample;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Asks Windows, once because PowerShell takes seconds, for the adapters of those vendors whose own tool is missing. */
final class WindowsAdapters extends ToolProbe {
    private static final String QUERY = "Get-CimInstance Win32_VideoController"
            + " | Select-Object Name, AdapterRAM, PNPDeviceID, ConfigManagerErrorCode | ConvertTo-Json";

    /** AdapterRAM has 32 bits, and a larger card reports this much. */
    private static final int MEMORY_CEILING_MB = 4095;

    private static final Pattern NO_GPU = Pattern.compile(
            "(?i)basic (display|render)|virtual|remote|citrix|hyper-v|vmware|displaylink|indirect|aspeed|matrox");
    private static final Pattern INTEL_CARD = Pattern.compile("Arc(\\(TM\\))? (Pro|[AB]\\d)|Data Center|MAX");
    private static final Pattern AMD_INTEGRATED = Pattern.compile("Graphics$|\\b\\d{3}M\\b");

    private final Map<String, GpuProbe> toolsByVendor;
    private @Nullable List<Card> adapters;

    WindowsAdapters(Platform platform, Map<String, GpuProbe> toolsByVendor) {
        super(platform, "powershell", "C:\\Windows\\System32\\WindowsPowerShell\\v1.0");
        this.toolsByVendor = toolsByVendor;
    }

    @Override
    public Reading read() throws ProbeException {
        if (adapters == null) {
            adapters = cards(tool.output("-NoProfile", "-NonInteractive", "-Command", QUERY));
        }
        return new Reading(
                adapters.stream().filter(card -> !hasOwnTool(card.vendor())).toList());
    }

    private boolean hasOwnTool(String vendor) {
        return toolsByVendor.containsKey(vendor)
                && toolsByVendor.get(vendor).absence().isEmpty();
    }

    /** Pure. No adapter gives no output, one a bare object, and several an array. */
    static List<Card> cards(String output) throws ProbeException {
        if (output.isBlank()) {
            return List.of();
        }
        Element report = JsonReports.parse(output);
        List<Card> cards = new ArrayList<>();
        for (Element adapter : report.at("Name").exists() ? List.of(report) : report.children()) {
            String name = adapter.text("Name");
            boolean working = adapter.number("ConfigManagerErrorCode").orElse(0) == 0;
            if (working && !name.isEmpty() && !NO_GPU.matcher(name).find()) {
                cards.add(card(adapter, cards.size()));
            }
        }
        cards.sort(Comparator.comparingInt(card -> Vendors.ALL.indexOf(card.vendor())));
        return cards;
    }

    private static Card card(Element adapter, int position) {
        String name = adapter.text("Name");
        String vendor = Vendors.ofModel(name);
        boolean integrated = switch (vendor) {
            case Vendors.INTEL -> !INTEL_CARD.matcher(name).find();
            case Vendors.AMD -> AMD_INTEGRATED.matcher(name).find();
            default -> vendor.equals(Vendors.QUALCOMM);
        };
        OptionalInt memoryMb = adapter.mebibytes("AdapterRAM").stream()
                .filter(size -> size < MEMORY_CEILING_MB && !integrated)
                .findFirst();
        String id = adapter.text("PNPDeviceID");
        return new Card(
                Card.device(vendor, id.isEmpty() ? "adapter-" + position : id, name, memoryMb)
                        .setUnifiedMemory(integrated),
                GpuSample.newBuilder(),
                "");
    }
}
