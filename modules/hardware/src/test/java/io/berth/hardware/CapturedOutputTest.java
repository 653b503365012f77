package io.berth.hardware;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.records.GpuSample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What the tools wrote on real machines, against the answers in expected.tsv. */
@EnabledIfEnvironmentVariable(
        named = "BERTH_TEST_DATA",
        matches = ".+",
        disabledReason = "needs reports from real cards in $BERTH_TEST_DATA/gpu")
class CapturedOutputTest {
    /** nvidia-smi's table, text and CSV, for which Berth does not ask. */
    private static final Pattern OTHER_FORMAT = Pattern.compile("nvidia-text/.*|.*/(query-gpu\\.csv|q\\.txt)");

    record Expected(String file, int count, String models, String memory, String slices) {
        String output() throws IOException {
            return Files.readString(data().resolve(file));
        }

        List<String> perCard(String cell) {
            return cell.contains("|") ? List.of(cell.split("\\|")) : Collections.nCopies(count, cell);
        }

        List<String> perSlice() {
            return slices.equals("-") ? List.of() : List.of(slices.split("\\|"));
        }
    }

    static Stream<Expected> files() throws IOException {
        return Files.readAllLines(data().resolve("expected.tsv")).stream()
                .skip(1)
                .map(line -> line.split("\t", -1))
                .map(cells -> new Expected(cells[0], Integer.parseInt(cells[1]), cells[2], cells[3], cells[4]))
                .filter(expected -> !OTHER_FORMAT.matcher(expected.file()).matches());
    }

    @ParameterizedTest
    @MethodSource("files")
    void givesTheExpectedAnswer(Expected expected) throws Exception {
        if (expected.file().contains("topo")) {
            assertThat(Topology.ofNvidiaMatrix(expected.output()).size()).isEqualTo(expected.count());
        } else if (expected.file().endsWith("list.txt")) {
            Collection<Map<Integer, NvidiaListing.Slice>> cards =
                    NvidiaListing.parse(expected.output()).slicesByCard().values();
            assertThat(cards).hasSize(expected.count());
            assertThat(cards.stream().flatMap(slices -> slices.values().stream()))
                    .map(NvidiaListing.Slice::profile)
                    .isEqualTo(expected.perSlice());
        } else if (expected.perSlice().isEmpty()) {
            List<Card> cards = cardsIn(expected.file());
            assertThat(cards)
                    .map(card -> card.device().getModel().replace(Card.UNKNOWN_MODEL, "?"))
                    .isEqualTo(expected.perCard(expected.models()));
            assertThat(cards).map(CapturedOutputTest::memory).isEqualTo(expected.perCard(expected.memory()));
            assertThat(cards).map(Card::id).doesNotHaveDuplicates();
            assertThat(cards)
                    .map(Card::sample)
                    .allMatch(sample ->
                            sample.getFault().isEmpty() && sample.getUnread().isEmpty());
        } else {
            List<Card> slices = cardsIn(expected.file());
            assertThat(slices.stream().map(Card::wholeId).distinct()).hasSize(expected.count());
            assertThat(slices)
                    .allMatch(slice ->
                            slice.isSlice() && slice.device().getModel().startsWith(expected.models()));
            assertThat(slices).map(CapturedOutputTest::memory).isEqualTo(expected.perSlice());
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a10g.xml                 | [0]
            rtx-3080-v12.xml         | [0]
            rtx-3080-v13.xml         | [0]
            tesla-t4.xml             | [1]
            rtx-4000-sff-ada-v13.xml | [1]
            pai-sample.xml           | [1, 1]
            pai-out_of_order.xml     | [1, 1, 0, 0]
            """)
    void processesThatComputeAreCounted(String file, String counts) throws Exception {
        assertThat(cardsIn("nvidia-xml/" + file).stream()
                        .map(card -> card.sample().getProcessesCount())
                        .toList())
                .hasToString(counts);
    }

    @ParameterizedTest
    @CsvSource({
        "rocm-smi/rx7800xt_rocm624.json, 11077, 100, 45",
        "rocm-smi/rx6700xt_rocm612.json, 1499, 0, 45",
        "amd-smi/reduced-rx7800xt-gpu_data.json, 14569, 2, 45",
        "jetson/tegrastats-orin-nano-a.txt, 6185, 63, 53",
        "jetson/tegrastats-tx2.txt, 3276, 0, 39"
    })
    void useIsRead(String file, int memoryMb, int percent, int celsius) throws Exception {
        assertThat(cardsIn(file).get(0).sample())
                .extracting(
                        GpuSample::getUsedMemoryMb, GpuSample::getUtilizationPercent, GpuSample::getTemperatureCelsius)
                .containsExactly(memoryMb, percent, celsius);
    }

    @ParameterizedTest
    @CsvSource({
        "4gpu-one-nv-pair.txt, 0-1",
        "2gpu-nv12-3nic.txt, 0-1",
        "8gpu-partial-mesh.txt, 0-3 0-4 1-2 1-5 2-3 4-7 5-6 6-7"
    })
    void bestPairsAreThoseWithTheMostNvlinks(String file, String pairs) throws IOException {
        Topology topology = Topology.ofNvidiaMatrix(Files.readString(data().resolve("nvidia-topo/" + file)));
        SortedMap<Integer, List<String>> pairsByScore = new TreeMap<>();
        for (int one = 0; one < topology.size(); one++) {
            for (int other = one + 1; other < topology.size(); other++) {
                int score = topology.links(one, Map.of(other, "id")).getOrDefault("id", 0);
                pairsByScore.computeIfAbsent(score, none -> new ArrayList<>()).add(one + "-" + other);
            }
        }

        assertThat(pairsByScore.get(pairsByScore.lastKey())).containsExactly(pairs.split(" "));
    }

    private static List<Card> cardsIn(String file) throws IOException, ProbeException {
        String output = Files.readString(data().resolve(file));
        return switch (file.substring(0, file.indexOf('/'))) {
            case "nvidia-xml" -> NvidiaXml.parse(output).cards(NvidiaListing.NONE);
            case "rocm-smi" ->
                RocmJson.read(JsonReports.parse(output), new Topology()).cards();
            case "amd-smi" -> AmdSmiJson.read(JsonReports.parse(output)).cards();
            case "xpu-smi" -> intelCards(JsonReports.parse(output));
            case "jetson" -> List.of(Jetson.card("", output, 1));
            default -> throw new AssertionError("No probe is known to read " + file);
        };
    }

    private static List<Card> intelCards(Element report) throws ProbeException {
        List<Element> devices = report.at("device_id").exists() ? List.of(report) : XpuJson.devices(report);
        return devices.stream()
                .map(device -> XpuJson.card(device, device, Element.MISSING, Element.MISSING))
                .toList();
    }

    private static String memory(Card card) {
        return card.device().hasMemoryMb() ? Integer.toString(card.device().getMemoryMb()) : "?";
    }

    private static Path data() {
        return Path.of(System.getenv("BERTH_TEST_DATA"), "gpu");
    }
}
