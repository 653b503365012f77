package io.berth.batch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.config.BatchKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@EnabledIfEnvironmentVariable(
        named = "BERTH_TEST_DATA",
        matches = ".+",
        disabledReason = "it reads the output of real servers in $BERTH_TEST_DATA/batch")
class CapturedOutputTest {
    private final Path data = Path.of(System.getenv("BERTH_TEST_DATA"), "batch");

    @Test
    void everyFileHasTheExpectedJobsOrNodes() throws IOException {
        List<String[]> rows = read("expected.tsv")
                .lines()
                .skip(1)
                .map(line -> line.split("\t", -1))
                .toList();
        assertThat(rows).hasSize(data.toFile().list().length - 1);

        for (String[] row : rows) {
            Optional<List<Stanza>> stanzas = Stanza.parseAll(read(row[0]));
            if (row[1].equals("error")) {
                assertThat(stanzas).as(row[0]).isEmpty();
                continue;
            }
            assertThat(stanzas.orElseThrow().stream().map(Stanza::id).distinct())
                    .as(row[0])
                    .hasSize(Integer.parseInt(row[2]));
            Map<String, Long> states = stanzas.orElseThrow().stream()
                    .collect(Collectors.groupingBy(
                            stanza -> stanza.get(row[1].equals("jobs") ? "job_state" : "state"),
                            Collectors.counting()));
            assertThat(states.entrySet().stream().map(Object::toString))
                    .as(row[0])
                    .containsExactlyInAnyOrder(row[3].equals("-") ? new String[0] : row[3].split(" ", -1));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "torque6-pbsnodes-x.xml, 1004",
        "torque-pbsnodes-x-cluster.xml, 512",
        "torque-pbsnodes-x-multistate.xml, 32",
        "torque2-pbsnodes-a.txt, 452"
    })
    void coresAddUpAndAFullNodeHasNoneFree(String file, int cores) throws IOException {
        List<Stanza> nodes = Stanza.parseAll(read(file)).orElseThrow();

        assertThat(nodes.stream()
                        .mapToInt(node -> Integer.parseInt(node.get("np")))
                        .sum())
                .isEqualTo(cores);
        for (Stanza node : nodes) {
            boolean full = CoreLists.inTorqueJobs(node.get("jobs"), id -> true) == Integer.parseInt(node.get("np"));
            assertThat(full).as(node.id()).isEqualTo(node.get("state").contains("job-exclusive"));
        }
    }

    @Test
    void placeholdersAreLeftOutOfARealNodesCount() throws Exception {
        BatchSystem torque = new FakeCommands()
                .on("pbsnodes -x node100", read("torque-pbsnodes-x-multistate.xml"))
                .on("pbsnodes -x other", read("torque6-pbsnodes-error.txt"))
                .on("pbsnodes other", read("torque6-pbsnodes-error.txt"))
                .as(BatchKind.TORQUE);

        assertThat(torque.cores("node100", Set.of("3069.example.org"))).isEqualTo(new NodeCores(32, 24));
        assertThatThrownBy(() -> torque.cores("other", Set.of())).hasMessageContaining("cannot locate specified node");
    }

    @Test
    void exitStatusesAndWrappedValuesAreRead() throws IOException {
        assertThat(Stanza.parseAll(read("pbspro2022-qstat-x-f.json")).orElseThrow())
                .extracting(job -> job.get("Exit_status"))
                .containsExactly("-29", "-29", "0", "");
        assertThat(Stanza.parseAll(read("pbspro-qstat-f.txt"))
                        .orElseThrow()
                        .get(0)
                        .get("Error_Path"))
                .endsWith("/PTOscaletest/testjob.err");
    }

    private String read(String file) throws IOException {
        return Files.readString(data.resolve(file));
    }
}
