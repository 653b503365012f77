package io.berth.hardware;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks nvidia-smi for the NVIDIA GPUs. One run serves a healthy machine without MIG. */
final class NvidiaSmi extends ToolProbe {
    private static final Logger LOG = LoggerFactory.getLogger(NvidiaSmi.class);
    private static final String NO_DEVICES = "No devices were found";
    private static final Pattern LOST_CARD =
            Pattern.compile("(?im)^Unable to \\w+ the device handle for GPU ?(?:\\d+: )?(" + PciAddress.FORM + ")");

    private final Map<String, Map<String, Integer>> linksById = new HashMap<>();

    NvidiaSmi(Platform platform) {
        super(
                platform,
                "nvidia-smi",
                "/usr/lib/wsl/lib",
                "C:\\Windows\\System32",
                "C:\\Program Files\\NVIDIA Corporation\\NVSMI");
    }

    @Override
    public Reading read() throws ProbeException {
        ToolRunner.Result result = tool.run("-q", "-x");
        if (result.output().strip().equals(NO_DEVICES)) {
            return Reading.NONE;
        }
        List<Card> lost = lostCards(result.output());
        // The exit code also tells of troubles that leave the report whole, such as a corrupt infoROM.
        if (result.exitCode() == 0 || NvidiaXml.endsIn(result.output())) {
            NvidiaXml report = NvidiaXml.parse(result.output());
            List<Card> cards = report.cards(report.hasSlices() ? listing() : NvidiaListing.NONE);
            return new Reading(linked(inBusOrder(cards, lost)), report.cudaVersion(), "");
        }
        if (lost.isEmpty()) {
            throw new ProbeException(result.failure());
        }
        return readOneByOne(lost, result.failure());
    }

    /** A lost card makes it exit with an error, though it lists the others. */
    private NvidiaListing listing() throws ProbeException {
        ToolRunner.Result result = tool.run("-L");
        NvidiaListing listing = NvidiaListing.parse(result.output());
        if (result.exitCode() != 0 && listing.slicesByCard().isEmpty()) {
            throw new ProbeException(result.failure());
        }
        return listing;
    }

    /** Only what precedes or follows the report counts, because a process can be given any name. */
    static List<Card> lostCards(String output) {
        return LOST_CARD
                .matcher(NvidiaXml.around(output))
                .results()
                .map(line -> PciAddress.in(line.group(1)))
                .distinct()
                .map(address -> Card.lost(Vendors.NVIDIA, address, "has fallen off the bus"))
                .toList();
    }

    /** Many drivers report on no card once one is lost, yet still list the others and answer for each. */
    private Reading readOneByOne(List<Card> lost, String failure) throws ProbeException {
        String output = tool.run("-L").output();
        NvidiaListing listing = NvidiaListing.parse(output);
        Reading.requireFew(listing.slicesByCard().size());
        List<Card> cards = new ArrayList<>();
        String cudaVersion = "";
        for (String uuid : listing.slicesByCard().keySet()) {
            ToolRunner.Result one = tool.run("-q", "-x", "-i", uuid);
            if (one.exitCode() == 0) {
                NvidiaXml report = NvidiaXml.parse(one.output());
                cards.addAll(report.cards(listing));
                cudaVersion = report.cudaVersion();
            }
        }
        return new Reading(linked(inBusOrder(inBusOrder(cards, lost), lostCards(output))), cudaVersion, failure);
    }

    private static List<Card> inBusOrder(List<Card> cards, List<Card> lost) {
        Stream<Card> unlisted = lost.stream()
                .filter(gone -> cards.stream().noneMatch(card -> card.address().equals(gone.address())));
        return Stream.concat(cards.stream(), unlisted)
                .sorted(Comparator.comparing(Card::address, PciAddress.BUS_ORDER))
                .toList();
    }

    private List<Card> linked(List<Card> cards) {
        List<String> ids = cards.stream().map(Card::wholeId).distinct().toList();
        if (ids.size() > 1 && !ids.contains("") && !linksById.keySet().containsAll(ids)) {
            learnLinks(ids);
        }
        return cards.stream()
                .map(card ->
                        card.with(card.device().toBuilder().putAllLinks(linksById.getOrDefault(card.id(), Map.of()))))
                .toList();
    }

    /** Once for each set of cards, and not again if it fails: the wiring does not change, and jobs can do without. */
    private void learnLinks(List<String> ids) {
        ids.forEach(id -> linksById.putIfAbsent(id, Map.of()));
        try {
            Topology topology = Topology.ofNvidiaMatrix(tool.output("topo", "-m"));
            if (topology.size() == ids.size()) {
                Map<Integer, String> idsByNumber =
                        IntStream.range(0, ids.size()).boxed().collect(Collectors.toMap(number -> number, ids::get));
                idsByNumber.forEach((number, id) -> linksById.put(id, topology.links(number, idsByNumber)));
            }
        } catch (ProbeException e) {
            LOG.info("The links between the GPUs are unknown: nvidia-smi topo -m {}", e.getMessage());
        }
    }
}
