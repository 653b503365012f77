package io.berth.hardware;

import static io.berth.hardware.Samples.card;
import static io.berth.hardware.Samples.report;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.berth.api.records.GpuDevice;
import io.berth.api.records.GpuProcess;
import io.berth.api.records.GpuSample;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NvidiaXmlTest {
    private static final String BUS = "00000000:01:00.0";
    private static final String MIG_ON = "<mig_mode><current_mig>Enabled</current_mig></mig_mode>";

    @Test
    void readsIdentityMemoryAndUse() throws Exception {
        assertThat(cards(report(card(BUS, "GPU-a"))))
                .containsExactly(new Card(
                        GpuDevice.newBuilder()
                                .setId("GPU-a")
                                .setSelector("GPU-a")
                                .setVendor("nvidia")
                                .setModel("Test Card")
                                .setMemoryMb(24576),
                        GpuSample.newBuilder()
                                .setUsedMemoryMb(300)
                                .setUtilizationPercent(17)
                                .setTemperatureCelsius(52),
                        "0000:01:00.0"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"N/A", "[N/A]", "Insufficient Permissions", "", "99999999999 MiB"})
    void unknownIsUnsetNeverZero(String unknown) throws Exception {
        String details = "<fb_memory_usage><total>X</total><used>X</used></fb_memory_usage>"
                + "<utilization><gpu_util>X</gpu_util></utilization>";
        Card card = cardWith(details.replace("X", unknown));

        assertThat(card.device().hasMemoryMb()).isFalse();
        assertThat(card.sample())
                .isEqualTo(GpuSample.newBuilder().setGpuId("GPU-a").build());
    }

    @Test
    void cardOnTheHostsMemorySaysSo() throws Exception {
        assertThat(cards(report(card(BUS, "GPU-a", "").replace("Test Card", "NVIDIA GB10")))
                        .get(0)
                        .device()
                        .getUnifiedMemory())
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            gpu_reset_status/reset_required              | Yes                | asks for a reset                 | ''
            gpu_recovery_action                          | Reset              | asks for a reset                 | ''
            temperature/gpu_temp                         | GPU requires reset | asks for a reset                 | ''
            gpu_recovery_action                          | Reboot             | asks for a reboot of its machine | ''
            fan_speed                                    | GPU is lost        | has fallen off the bus           | ''
            gpu_recovery_action                          | Drain and Reset    | '' | asks to be drained
            gpu_reset_status/drain_and_reset_recommended | Yes                | '' | asks to be drained
            remapped_rows/remapped_row_failure           | Yes                | '' | has bad memory that it could not remap
            compute_mode                                 | Prohibited         | '' | has the compute mode Prohibited
            gpu_recovery_action                          | None               | '' | ''
            remapped_rows/remapped_row_pending           | Yes                | '' | ''
            fan_speed                                    | Unknown Error      | '' | ''
            """)
    void healthIsAClauseAboutTheCard(String path, String value, String fault, String caution) throws Exception {
        String xml = value;
        String[] names = path.split("/", -1);
        for (int i = names.length - 1; i >= 0; i--) {
            xml = "<" + names[i] + ">" + xml + "</" + names[i] + ">";
        }
        GpuSample sample = cardWith(xml).sample();

        assertThat(sample.getFault()).isEqualTo(fault);
        assertThat(sample.getUnread()).isEqualTo(caution);
    }

    @Test
    void onlyProcessesThatComputeAreListed() throws Exception {
        GpuSample sample = cardWith("<processes>"
                        + process(1, "G", "Xorg", "400 MiB")
                        + process(2, "C", "python", "160 MiB")
                        + process(3, "C+G", "browser", "180 MiB")
                        + process(4, "C+G", "simulator", "6000 MiB")
                        + process(5, "C+G", "explorer.exe", "N/A")
                        + process(6, "C", "/usr/bin/nvidia-cuda-mps-server", "30 MiB")
                        + process(7, "M+C", "GPU is lost", "N/A")
                        + "</processes>")
                .sample();

        assertThat(sample.getProcessesList())
                .map(GpuProcess::getPid, GpuProcess::hasMemoryMb)
                .containsExactly(tuple(2, true), tuple(4, true), tuple(7, false));
        assertThat(sample.getGraphicsMemoryMb()).isEqualTo(580);
        assertThat(sample.getFault()).isEmpty();
    }

    @Test
    void slicesTakeTheCardsPlaceAndShareOutTheMemoryThatTheyShare() throws Exception {
        String xml = report(card(
                BUS,
                "GPU-a",
                MIG_ON + "<mig_devices>" + slice(0, 2, 0, 40000) + slice(1, 2, 1, 40000)
                        + slice(2, 5, 0, 10000) + "</mig_devices><processes>"
                        + process(7, "C", "python", "2500 MiB").replace("<pid>", instance(2, 1) + "<pid>")
                        + "</processes>"));
        NvidiaListing listing = NvidiaListing.parse("""
                GPU 0: Test Card (UUID: GPU-a)
                  MIG 1c.3g.40gb  Device  0: (UUID: MIG-x)
                  MIG 2c.3g.40gb  Device  1: (UUID: MIG-y)
                  MIG 1g.10gb     Device  2: (UUID: MIG-z)
                """);
        List<Card> slices = NvidiaXml.parse(xml).cards(listing);

        assertThat(slices)
                .map(Card::device)
                .map(
                        GpuDevice::getId,
                        GpuDevice::getSelector,
                        GpuDevice::getParent,
                        GpuDevice::getModel,
                        GpuDevice::getMemoryMb)
                .containsExactly(
                        tuple("MIG-x", "MIG-x", "GPU-a", "Test Card MIG 1c.3g.40gb", 20000),
                        tuple("MIG-y", "MIG-y", "GPU-a", "Test Card MIG 2c.3g.40gb", 20000),
                        tuple("MIG-z", "MIG-z", "GPU-a", "Test Card MIG 1g.10gb", 10000));
        assertThat(slices)
                .map(Card::sample)
                .map(GpuSample::getUsedMemoryMb, GpuSample::getProcessesCount)
                .containsExactly(tuple(0, 0), tuple(2500, 1), tuple(2600, 0));
    }

    @Test
    void cardWithMigOnAndNoSlicesIsWithheld() throws Exception {
        assertThat(cardWith(MIG_ON + "<mig_devices>None</mig_devices>").sample().getUnread())
                .isEqualTo("has MIG on, but no slices");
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

        assertThat(cards(output)).map(Card::id).containsExactly("GPU-a");
    }

    @Test
    void cardsThatShareAUuidAreToldApartByAddress() throws Exception {
        assertThat(cards(report(card(BUS, "GPU-a"), card("00000000:02:00.0", "GPU-a"))))
                .map(Card::id)
                .containsExactly("GPU-a@00000000:01:00.0", "GPU-a@00000000:02:00.0");
    }

    @Test
    void cardWithoutAUuidIsLostAndTheOthersAreNot() throws Exception {
        for (String uuid : List.of("Unknown Error", "N/A", "")) {
            assertThat(cards(report(card(BUS, "GPU-a"), card("00000000:02:00.0", uuid))))
                    .map(Card::isLost)
                    .containsExactly(false, true);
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

    private static List<Card> cards(String output) throws ProbeException {
        return NvidiaXml.parse(output).cards(NvidiaListing.NONE);
    }

    private static Card cardWith(String details) throws ProbeException {
        return cards(report(card(BUS, "GPU-a", details))).get(0);
    }

    private static String process(int pid, String type, String name, String memory) {
        return "<process_info><pid>%d</pid><type>%s</type><process_name>%s</process_name><used_memory>%s</used_memory></process_info>"
                .formatted(pid, type, name, memory);
    }

    private static String slice(int index, int gpuInstance, int computeInstance, int memoryMb) {
        return "<mig_device><index>%d</index>%s<fb_memory_usage><total>%d MiB</total><used>2600 MiB</used></fb_memory_usage></mig_device>"
                .formatted(index, instance(gpuInstance, computeInstance), memoryMb);
    }

    private static String instance(int gpuInstance, int computeInstance) {
        return "<gpu_instance_id>%d</gpu_instance_id><compute_instance_id>%d</compute_instance_id>"
                .formatted(gpuInstance, computeInstance);
    }
}
