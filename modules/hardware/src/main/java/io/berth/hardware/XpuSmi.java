package io.berth.hardware;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Asks xpu-smi for the Intel GPUs. */
final class XpuSmi extends ToolProbe {
    private final Map<Element, Element> detailsByDevice = new HashMap<>();

    XpuSmi(Platform platform) {
        super(platform, "xpu-smi");
    }

    @Override
    public Reading read() throws ProbeException {
        List<Element> devices = XpuJson.devices(tool.json("discovery", "-j"));
        detailsByDevice.keySet().retainAll(devices);
        Element processes = devices.isEmpty() ? Element.MISSING : tool.jsonIfAny("ps", "-j");
        List<Card> cards = new ArrayList<>();
        for (Element device : devices) {
            String number = device.text("device_id");
            Element details = detailsByDevice.getOrDefault(device, Element.MISSING);
            if (!details.exists()) {
                details = tool.jsonIfAny("discovery", "-d", number, "-j");
                detailsByDevice.put(device, details);
            }
            cards.add(XpuJson.card(device, details, tool.jsonIfAny("stats", "-d", number, "-j"), processes));
        }
        return new Reading(cards);
    }
}
