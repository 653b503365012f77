package io.berth.hardware;

import static io.berth.hardware.Samples.card;
import static io.berth.hardware.Samples.report;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.berth.api.records.GpuDevice;
import io.berth.api.records.GpuSample;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NvidiaXmlTest {
    private static final String BUS = "00000000:01:00.0";

    @Test
    void readsIdentityMemoryAndUse() throws Exception {
        GpuReport report = NvidiaXml.parse(report(card(BUS, "GPU-a")));

        assertThat(report.cudaVersion()).isEqualTo("12.4");
        assertThat(report.devices())
                .containsExactly(GpuDevice.newBuilder()
                        .setId("GPU-a")
                        .setVendor("nvidia")
                        .setModel("Test Card")
                        .setMemoryMb(24576)
                        .build());
        assertThat(report.samples())
                .containsExactly(GpuSample.newBuilder()
                        .setGpuId("GPU-a")
                        .setUsedMemoryMb(300)
                        .setUtilizationPercent(17)
                        .build());
    }

    @Test
    void indicesFollowThePciBusWhateverTheOrderOfTheReport() throws Exception {
        GpuReport report = NvidiaXml.parse(report(
                card("00000001:00:00.0", "GPU-d"),
                card("00000000:B1:00.0", "GPU-c"),
                card("0000:09:00.0", "GPU-a"),
                card("00000000:a0:00.0", "GPU-b")));

        assertThat(report.devices())
                .extracting(GpuDevice::getIndex, GpuDevice::getId)
                .containsExactly(tuple(0, "GPU-a"), tuple(1, "GPU-b"), tuple(2, "GPU-c"), tuple(3, "GPU-d"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"N/A", "[N/A]", "Insufficient Permissions", "", "99999999999 MiB"})
    void unknownIsUnsetNeverZero(String unknown) throws Exception {
        String details = "<fb_memory_usage><total>X</total><used>X</used></fb_memory_usage>"
                + "<utilization><gpu_util>X</gpu_util></utilization>";
        GpuReport report = NvidiaXml.parse(report(card(BUS, "GPU-a", details.replace("X", unknown))));

        assertThat(report.devices().get(0).hasMemoryMb()).isFalse();
        assertThat(report.samples())
                .containsExactly(GpuSample.newBuilder().setGpuId("GPU-a").build());
    }

    @Test
    void newerDriversNameTheCudaVersionDifferently() throws Exception {
        assertThat(NvidiaXml.parse(report().replace("cuda_version", "cuda_umd_version"))
                        .cudaVersion())
                .isEqualTo("12.4");
        assertThat(NvidiaXml.parse(report().replace("12.4", "Not Found")).cudaVersion())
                .isEmpty();
    }

    @Test
    void warningsAndOddProcessNamesDoNotSpoilTheReport() throws Exception {
        String process = "<processes><process_info><process_name>a && b <c\1</process_name></process_info></processes>";
        String output = "WARNING: first\n" + report(card(BUS, "GPU-a", process)) + "WARNING: last\n";

        assertThat(NvidiaXml.parse(output).devices())
                .extracting(GpuDevice::getId)
                .containsExactly("GPU-a");
    }

    @Test
    void cardsThatShareAUuidAreToldApartByAddress() throws Exception {
        assertThat(NvidiaXml.parse(report(card(BUS, "GPU-a"), card("00000000:02:00.0", "GPU-a")))
                        .devices())
                .extracting(GpuDevice::getId)
                .containsExactly("GPU-a@00000000:01:00.0", "GPU-a@00000000:02:00.0");
    }

    @Test
    void cardWithoutAUuidIsAFault() {
        for (String uuid : List.of("Unknown Error", "N/A", "")) {
            assertThatThrownBy(() -> NvidiaXml.parse(report(card(BUS, "GPU-a"), card("00000000:02:00.0", uuid))))
                    .hasMessage("gave no UUID for the GPU at 00000000:02:00.0");
        }
    }

    @Test
    void reportCutShortAnywhereIsAFaultNotAShorterList() {
        String whole =
                report(card(BUS, "GPU-a"), card("00000000:02:00.0", "GPU-b")).strip();
        for (int length = 0; length < whole.length(); length++) {
            String part = whole.substring(0, length);
            assertThatThrownBy(() -> NvidiaXml.parse(part)).as(part).isInstanceOf(ProbeException.class);
        }
    }

    @Test
    void externalEntitiesAreNeverLoaded(@TempDir Path directory) throws Exception {
        Path file = Files.writeString(directory.resolve("uuid"), "GPU-from-a-file");
        String output = report(card(BUS, "&outside;"))
                .replace("SYSTEM \"nvsmi_device_v12.dtd\"", "[<!ENTITY outside SYSTEM \"" + file.toUri() + "\">]");

        assertThatThrownBy(() -> NvidiaXml.parse(output)).isInstanceOf(ProbeException.class);
    }

    @Test
    @EnabledIfEnvironmentVariable(
            named = "BERTH_TEST_DATA",
            matches = ".+",
            disabledReason = "needs reports from real cards in $BERTH_TEST_DATA/gpu")
    void readsReportsFromRealCards() throws Exception {
        Path data = Path.of(System.getenv("BERTH_TEST_DATA"), "gpu");
        List<String[]> rows = Files.readAllLines(data.resolve("expected.tsv")).stream()
                .filter(line -> line.startsWith("nvidia-xml/"))
                .map(line -> line.split("\t", -1))
                .toList();
        assertThat(rows)
                .isNotEmpty()
                .hasSameSizeAs(data.resolve("nvidia-xml").toFile().list());

        for (String[] row : rows) {
            List<GpuDevice> devices =
                    NvidiaXml.parse(Files.readString(data.resolve(row[0]))).devices();
            int count = Integer.parseInt(row[1]);
            assertThat(devices).as(row[0]).map(GpuDevice::getModel).isEqualTo(perCard(row[2], count));
            assertThat(devices)
                    .as(row[0])
                    .map(device -> device.hasMemoryMb() ? Integer.toString(device.getMemoryMb()) : "?")
                    .isEqualTo(perCard(row[3], count));
        }
    }

    private static List<String> perCard(String cell, int count) {
        return cell.contains("|") ? List.of(cell.split("\\|")) : Collections.nCopies(count, cell);
    }
}
