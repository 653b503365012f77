package io.berth.hardware;

/** Asks amd-smi for the AMD GPUs. */
final class AmdSmi extends ToolProbe {
    private Element described = Element.MISSING;
    private Element description = Element.MISSING;
    private Element links = Element.MISSING;

    AmdSmi(Platform platform) {
        super(platform, "amd-smi", "/opt/rocm/bin");
    }

    @Override
    public Reading read() throws ProbeException {
        Element listing = tool.json("list", "--json");
        if (listing.at("error").exists()) {
            throw new ProbeException("gave an error" + ToolRunner.complaintIn(listing.text("error")));
        }
        long cards = AmdSmiJson.entries(listing).count();
        if (cards == 0) {
            return Reading.NONE;
        }
        if (!listing.equals(described)) {
            description = tool.json("static", "--asic", "--driver", "--json");
            links = cards > 1 ? tool.jsonIfAny("topology", "--link-type", "--json") : Element.MISSING;
            described = listing;
        }
        return AmdSmiJson.read(
                listing,
                description,
                links,
                tool.json("metric", "--mem-usage", "--usage", "--temperature", "--json"),
                tool.jsonIfAny("process", "--json"));
    }
}
