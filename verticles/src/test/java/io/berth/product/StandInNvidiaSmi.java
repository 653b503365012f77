package io.berth.product;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A script named nvidia-smi, whose cards a test can change while a node runs. Start the node with {@link #variables}.
 * Cards are counted in bus order, and a change shows in the node's next sample.
 */
final class StandInNvidiaSmi {
    static final String MODEL = "NVIDIA Test Card";
    static final int MEMORY_MB = 24576;

    /** Each answer is a file named after the arguments. A hang ends with the test's directory at the latest. */
    private static final String SCRIPT = """
            #!/bin/sh
            cd "$(dirname "$0")/../nvidia" || exit 9
            echo $$ >>runs
            while [ -e hang ]; do sleep 0.1; done
            sleep "$(cat delay)"
            exec sh "./answer$(echo "$*" | tr -d ' ')"
            """;

    private static final class Card {
        final String uuid;
        final String address;
        final Map<Long, String> processes = new LinkedHashMap<>();
        final Map<Long, Integer> memoryByPid = new HashMap<>();
        String model = MODEL;
        int otherMemoryMb;
        int utilization;
        int slices;
        String recoveryAction = "None";
        boolean removed;
        boolean lost;

        Card(int index) {
            this.uuid = uuid(index);
            this.address = "00000000:%02X:00.0".formatted(9 + index * 16);
        }
    }

    private final Path bin;
    private final Path state;
    private final List<Card> cards;
    private final Set<Set<Integer>> nvlinks = new HashSet<>();

    StandInNvidiaSmi(Machine machine, int count) {
        Path script = machine.write("bin/nvidia-smi", SCRIPT);
        assertThat(script.toFile().setExecutable(true, false)).isTrue();
        this.bin = machine.directory.resolve("bin");
        this.state = machine.directory.resolve("nvidia");
        this.cards = IntStream.range(0, count).mapToObj(Card::new).toList();
        machine.write("nvidia/delay", "0");
        machine.write("nvidia/runs", "");
        publish();
    }

    static String uuid(int card) {
        return "GPU-%08d-0000-4000-8000-000000000000".formatted(card);
    }

    static String sliceUuid(int card, int slice) {
        return "MIG-%08d-0000-4000-8000-%012d".formatted(card, slice);
    }

    /** For {@code machine.berth(variables, "start", "--detach")}. */
    Map<String, String> variables() {
        return Map.of("PATH", bin + ":" + System.getenv("PATH"));
    }

    void name(int card, String model) {
        change(card, changed -> changed.model = model);
    }

    void compute(int card, long pid, int memoryMb) {
        addProcess(card, pid, "C", memoryMb);
    }

    /** As a display server does. */
    void draw(int card, long pid, int memoryMb) {
        addProcess(card, pid, "G", memoryMb);
    }

    /** Memory in use that no listed process accounts for, and the utilisation. */
    void use(int card, int memoryMb, int percent) {
        change(card, changed -> {
            changed.otherMemoryMb = memoryMb;
            changed.utilization = percent;
        });
    }

    /** No process, no memory in use. */
    void idle(int card) {
        change(card, changed -> {
            changed.processes.clear();
            changed.memoryByPid.clear();
            changed.otherMemoryMb = 0;
            changed.utilization = 0;
        });
    }

    /** Turns MIG on, with that many slices of 5 GiB; 0 turns it off. */
    void slice(int card, int count) {
        change(card, changed -> changed.slices = count);
    }

    /** Only before the node starts, which asks once. */
    void nvlink(int one, int other) {
        nvlinks.add(Set.of(one, other));
        publish();
    }

    /** The report goes on without it. */
    void remove(int card) {
        change(card, changed -> changed.removed = true);
    }

    /** The tool names it and exits with 15, and answers only for one card at a time. */
    void fallOffTheBus(int card) {
        change(card, changed -> changed.lost = true);
    }

    void askForReset(int card) {
        change(card, changed -> changed.recoveryAction = "Reset");
    }

    /** Undoes the three above. */
    void repair(int card) {
        change(card, changed -> {
            changed.removed = false;
            changed.lost = false;
            changed.recoveryAction = "None";
        });
    }

    /** Until {@link #answerAfter}. The setting {@code probe_timeout} shortens the node's wait. */
    void hang() {
        write("hang", "");
    }

    void answerAfter(int seconds) {
        write("delay", Integer.toString(seconds));
        try {
            Files.deleteIfExists(state.resolve("hang"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The pid of each run so far, for {@link Machine#isAlive}. */
    List<String> runs() throws IOException {
        return Files.readAllLines(state.resolve("runs"));
    }

    private void addProcess(int card, long pid, String type, int memoryMb) {
        change(card, changed -> {
            changed.processes.put(pid, type);
            changed.memoryByPid.put(pid, memoryMb);
        });
    }

    private void change(int card, Consumer<Card> change) {
        change.accept(cards.get(card));
        publish();
    }

    private void publish() {
        List<Card> answering =
                cards.stream().filter(card -> !card.removed && !card.lost).toList();
        String errors = cards.stream()
                .filter(card -> card.lost)
                .map(card -> "Unable to determine the device handle for GPU" + card.address + ": Unknown Error\n")
                .collect(Collectors.joining());
        int exitCode = errors.isEmpty() ? 0 : 15;
        answering.forEach(card -> answer("-q-x-i" + card.uuid, report(List.of(card)), 0));
        answer("-L", errors + answering.stream().map(this::listing).collect(Collectors.joining()), exitCode);
        answer("topo-m", topology(answering), 0);
        answer("-q-x", errors.isEmpty() ? report(answering) : errors, exitCode);
    }

    /** Last card first, and minor numbers likewise, so that only the addresses give the order. */
    private String report(List<Card> reported) {
        StringBuilder gpus = new StringBuilder();
        reported.forEach(card -> gpus.insert(0, describe(card)));
        return "<?xml version=\"1.0\" ?>\n<nvidia_smi_log><cuda_version>12.4</cuda_version>\n" + gpus
                + "</nvidia_smi_log>\n";
    }

    private String describe(Card card) {
        StringBuilder processes = new StringBuilder();
        card.processes.forEach((pid, type) -> processes.append(
                "<process_info><pid>%d</pid><type>%s</type><used_memory>%d MiB</used_memory></process_info>"
                        .formatted(pid, type, card.memoryByPid.get(pid))));
        String slices = IntStream.range(0, card.slices)
                .mapToObj(slice -> """
                        <mig_device><index>%d</index><gpu_instance_id>%<d</gpu_instance_id>
                        <compute_instance_id>0</compute_instance_id>
                        <fb_memory_usage><total>5120 MiB</total><used>0 MiB</used></fb_memory_usage></mig_device>
                        """.formatted(slice))
                .collect(Collectors.joining());
        return """
                <gpu id="%s"><product_name>%s</product_name><uuid>%s</uuid><minor_number>%d</minor_number>
                <mig_mode><current_mig>%s</current_mig></mig_mode><mig_devices>%s</mig_devices>
                <gpu_recovery_action>%s</gpu_recovery_action>
                <fb_memory_usage><total>%d MiB</total><used>%d MiB</used></fb_memory_usage>
                <utilization><gpu_util>%d %%</gpu_util></utilization><temperature><gpu_temp>41 C</gpu_temp></temperature>
                <processes>%s</processes></gpu>
                """.formatted(
                        card.address,
                        card.model,
                        card.uuid,
                        cards.size() - 1 - cards.indexOf(card),
                        card.slices > 0 ? "Enabled" : "Disabled",
                        slices,
                        card.recoveryAction,
                        MEMORY_MB,
                        card.memoryByPid.values().stream().reduce(card.otherMemoryMb, Integer::sum),
                        card.utilization,
                        processes);
    }

    private String listing(Card card) {
        int index = cards.indexOf(card);
        return "GPU %d: %s (UUID: %s)\n".formatted(index, card.model, card.uuid)
                + IntStream.range(0, card.slices)
                        .mapToObj(slice ->
                                "  MIG 1g.5gb      Device  %d: (UUID: %s)\n".formatted(slice, sliceUuid(index, slice)))
                        .collect(Collectors.joining());
    }

    private String topology(List<Card> answering) {
        StringBuilder matrix = new StringBuilder();
        for (int from : answering.stream().map(cards::indexOf).toList()) {
            matrix.append("GPU").append(from);
            for (int to : answering.stream().map(cards::indexOf).toList()) {
                matrix.append(from == to ? "\t X " : nvlinks.contains(Set.of(from, to)) ? "\tNV4" : "\tSYS");
            }
            matrix.append('\n');
        }
        return matrix.toString();
    }

    private void answer(String arguments, String output, int exitCode) {
        write("answer" + arguments, "cat <<'END'\n" + output + "END\nexit " + exitCode + "\n");
    }

    /** At one stroke, since the node may be reading. */
    private void write(String name, String content) {
        try {
            Files.move(
                    Files.writeString(state.resolve("next"), content),
                    state.resolve(name),
                    StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
