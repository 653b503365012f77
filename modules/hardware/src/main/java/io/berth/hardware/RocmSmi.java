package io.berth.hardware;

import java.util.Set;
import java.util.stream.Collectors;

/** Asks rocm-smi, AMD's older tool, for the AMD GPUs. Its JSON does not say which card a process is on. */
final class RocmSmi extends ToolProbe {
    private Set<String> linkedCards = Set.of();
    private Topology topology = new Topology();

    RocmSmi(Platform platform) {
        super(platform, "rocm-smi", "/opt/rocm/bin");
    }

    @Override
    public boolean isSubstitute() {
        return true;
    }

    @Override
    public Reading read() throws ProbeException {
        ToolRunner.Result result = tool.run(
                "--showproductname",
                "--showbus",
                "--showuniqueid",
                "--showmeminfo",
                "vram",
                "--showuse",
                "--showtemp",
                "--showdriverversion",
                "--json");
        // It also exits with an error when one card lacks one of these values.
        if (result.exitCode() != 0 && !JsonReports.isIn(result.output())) {
            throw new ProbeException(result.failure());
        }
        Element report = JsonReports.parse(result.output());
        Set<String> ids =
                RocmJson.read(report, topology).cards().stream().map(Card::id).collect(Collectors.toSet());
        if (ids.size() > 1 && !ids.equals(linkedCards)) {
            linkedCards = ids;
            topology = RocmJson.topology(tool.jsonIfAny("--showtopotype", "--json"));
        }
        return RocmJson.read(report, topology);
    }
}
