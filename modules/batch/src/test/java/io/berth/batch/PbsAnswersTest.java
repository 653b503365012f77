package io.berth.batch;

import static io.berth.batch.BatchState.ENDED;
import static io.berth.batch.BatchState.RUNNING;
import static io.berth.batch.BatchState.UNKNOWN;
import static io.berth.batch.BatchState.WAITING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.config.BatchKind;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** PBS Pro and Torque, against answers written in the shapes that their commands print. */
class PbsAnswersTest {
    private static final String JSON_QUERY = "qstat -f -F json 1.pbs";
    private static final String QUEUED_AS_TEXT = "Job Id: 1.pbs.example.org\n    Job_Name = a\n    job_state = Q\n";

    private final FakeCommands commands = new FakeCommands().on("qstat --version", "Version: 6.1.2\n");
    private final BatchSystem pbs = commands.as(BatchKind.PBS);
    private final BatchSystem torque = commands.as(BatchKind.TORQUE);

    @Test
    void idIsKeptWholeAndFoundAmongASitesChatter() throws BatchException {
        commands.on("qsub -N a -j oe -o log job.sh", "You have 12 hours left\n77.pbs.example.org\nThank you\n");
        commands.on("qsub -N b -j oe -o log job.sh", "Please try later\n");

        assertThat(pbs.submit("a", Path.of("/x/job.sh"), "log")).isEqualTo("77.pbs.example.org");
        assertThatThrownBy(() -> pbs.submit("b", Path.of("/x/job.sh"), "log")).hasMessageContaining("Please try later");
    }

    @ParameterizedTest
    @ValueSource(strings = {"005", ".5", "5.", "-00.1", "\"a\\,b\\'\"", "\"two\nlines\""})
    void faultsThatPbsIsKnownToPutInJsonAreReadPast(String value) throws BatchException {
        commands.on(JSON_QUERY, json(value));

        assertThat(states(pbs, "1.pbs")).containsExactly(RUNNING);
        assertThat(commands.lines).containsExactly(JSON_QUERY);
    }

    @ParameterizedTest
    @ValueSource(strings = {"\"say \"hi\"\"", "1e", "\"\\user\"", "{"})
    void jsonBeyondRepairIsAskedForAgainAsText(String value) throws BatchException {
        commands.on(JSON_QUERY, json(value)).on("qstat -f 1.pbs", QUEUED_AS_TEXT);

        assertThat(states(pbs, "1.pbs")).containsExactly(WAITING);
    }

    @Test
    void outputThatIsCutShortAnywhereEndsNoJob() {
        for (String whole : List.of(json("1"), QUEUED_AS_TEXT, xml("1.pbs", "R"))) {
            for (int length = 0; length <= whole.length(); length++) {
                assertThat(Qstat.read(new Reply("qstat", 0, whole.substring(0, length), ""), Set.of("1.pbs"))
                                .values())
                        .noneMatch(job -> job.state() == ENDED);
            }
        }
    }

    @Test
    void unreachableServerIsAnErrorInItsOwnWords() {
        String words = "Connection refused\nqstat: cannot connect to server pbs (errno=111)\n";
        commands.on(JSON_QUERY, 255, "", words)
                .on("qstat -x 1.pbs", 1, "", words)
                .on("qstat -f 1.pbs", 255, "", words)
                .on("qselect -N a -u ann", 255, "", words);

        for (BatchSystem system : List.of(pbs, torque)) {
            for (String id : List.of("1.pbs", "")) {
                assertThatThrownBy(() -> system.find(Map.of("a", id)))
                        .hasMessageEndingWith(
                                "exited with code 255: Connection refused qstat: cannot connect to server pbs (errno=111)");
            }
        }
    }

    @Test
    void onlyTheJobsThatAComplaintNamesHaveEnded() throws BatchException {
        commands.on("qstat -f -F json 1.pbs 2.pbs 22.pbs 3.pbs", 153, json("1"), """
                qstat: Unknown Job Id 22.pbs
                qstat: 3.pbs Job has finished, use -x or -H to obtain historical job information
                """);

        assertThat(states(pbs, "1.pbs", "2.pbs", "22.pbs", "3.pbs")).containsExactly(RUNNING, UNKNOWN, ENDED, ENDED);
    }

    @Test
    void torquePrintsADocumentForEachJob() throws BatchException {
        commands.on(
                "qstat -x 1.t 2.t 3.t",
                153,
                xml("1.t.example.org", "C") + xml("2.t.example.org", "H"),
                "qstat: Unknown Job Id Error 3.t.example.org\n");

        assertThat(states(torque, "1.t", "2.t", "3.t")).containsExactly(ENDED, WAITING, ENDED);
    }

    @Test
    void variableThatLooksLikeAStateIsNotOne() throws BatchException {
        commands.on(
                "qstat -f 1.pbs",
                QUEUED_AS_TEXT + "    Variable_List = F=() {\n    job_state = F\n}\n\tjob_state = F\n");

        assertThat(states(pbs, "1.pbs")).containsExactly(WAITING);
    }

    @Test
    void jobWithoutAnIdIsFoundByName() throws BatchException {
        commands.on("qselect -N a -u ann", "1.pbs\n")
                .on("qselect -N b -u ann", "")
                .on(JSON_QUERY, json("1"));

        assertThat(pbs.find(Map.of("a", "", "b", "")))
                .isEqualTo(Map.of("a", new BatchJob("1.pbs", "a", RUNNING, ""), "b", BatchJob.forgotten("")));
    }

    @Test
    void searchByNameThatFailsHidesNoOtherJob() throws BatchException {
        commands.on(JSON_QUERY, json("1"));

        assertThat(states(pbs, "", "1.pbs")).containsExactly(UNKNOWN, RUNNING);
    }

    @Test
    void refusedDeletionIsAnErrorOnlyWhileTheJobLives() throws BatchException {
        commands.on("qdel 1.pbs", 159, "", "qdel: Unauthorized Request 1.pbs").on(JSON_QUERY, json("1"));
        assertThatThrownBy(() -> pbs.cancel("1.pbs")).hasMessageContaining("Unauthorized Request");

        commands.on(JSON_QUERY, 153, "", "qstat: Unknown Job Id 1.pbs");
        pbs.cancel("1.pbs");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "0-3,6/1.t,4-5/2.t,7/3[4].t",
                "0-3,6/1.t+4-5/2.t+7/3[4].t",
                "0/1.t, 1/1.t, 2/1.t, 3/1.t, 4/2.t, 5/2.t, 6/1.t, 7/3[4].t"
            })
    void torqueListsCoresInThreeWays(String jobs) throws BatchException {
        commands.on("pbsnodes -x n1", "<Data><Node><note>R&D</note></Node></Data>")
                .on("pbsnodes n1", "n1\n     np = 16\n     jobs = " + jobs + "\n");

        assertThat(torque.cores("n1", Set.of("2.t.example.org"))).isEqualTo(new NodeCores(16, 6));
    }

    @Test
    void pbsProListsAJobOnceForEachCore() throws BatchException {
        commands.on(
                "pbsnodes n1",
                "n1\n     jobs = 1.pbs/0, 1.pbs/1, 2.pbs/2, 11[3].pbs/3\n     resources_available.ncpus = 32\n");

        assertThat(pbs.cores("n1", Set.of("2.pbs"))).isEqualTo(new NodeCores(32, 3));
    }

    private static List<BatchState> states(BatchSystem system, String... ids) throws BatchException {
        Map<String, String> idsByName = new LinkedHashMap<>();
        Stream.of(ids).forEach(id -> idsByName.put("name of " + id, id));
        return system.find(idsByName).values().stream().map(BatchJob::state).toList();
    }

    private static String json(String variable) {
        return """
                {"pbs_version":"19.1.3", "Jobs":{"1.pbs":{"Job_Name":"a", "Variable_List":{"job_state":"F", "X":%s}, "job_state":"R"}}}
                """.formatted(variable);
    }

    private static String xml(String id, String state) {
        return "<?xml version=\"1.0\"?>\n<Data><Job><Job_Id>" + id + "</Job_Id><job_state>" + state
                + "</job_state></Job></Data>\n";
    }
}
