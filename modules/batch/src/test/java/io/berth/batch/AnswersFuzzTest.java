package io.berth.batch;

import static io.berth.testing.Guard.promptly;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.config.BatchKind;
import io.berth.config.PoolSettings;
import io.berth.testing.Damage;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** Whatever a batch system or a host prints is a sane answer, or a {@link BatchException} that quotes it. */
@PropertyDefaults(tries = 150, shrinking = ShrinkingMode.OFF)
class AnswersFuzzTest {
    private static final List<BatchKind> KINDS = List.of(BatchKind.SLURM, BatchKind.PBS, BatchKind.TORQUE);
    private static final PoolSettings SSH_POOL = Pools.of("kind: ssh, hosts: [gpu1]");

    @Provide
    Arbitrary<String> queues() {
        return Damage.toText(
                "CLUSTER: gpu\n12|RUNNING|8|None|a\n13|PENDING|2|Resources|b\n",
                "Job Id: 12.pbs\n    Job_Name = a\n    Job_Owner = ann@h\n    job_state = R\n    exec_host = n1/4+n2/2\n    Variable_List = A=1,\n\tB=2\n",
                "{\"Jobs\":{\"12.pbs\":{\"Job_Name\":\"a\",\"Resource_List\":{\"ncpus\":08},\"job_state\":\"R\"}}}",
                "<?xml version=\"1.0\"?>\n<Data><Job><Job_Id>12.t</Job_Id><used><mem>1kb</mem></used><job_state>R</job_state></Job></Data>",
                "qstat: Unknown Job Id 13.pbs\nqstat: 14.pbs Job has finished, use -x\n");
    }

    @Property(seed = "1")
    void everyJobThatIsAskedForHasAState(@ForAll("queues") String output) {
        withEachSystem(
                output,
                system ->
                        assertThat(system.find(Map.of("a", "12")).get("a").id()).isEqualTo("12"));
        withEachSystem(
                output,
                system ->
                        assertThat(system.named("a")).allMatch(job -> !job.id().isEmpty()));
    }

    @Provide
    Arbitrary<String> nodes() {
        return Damage.toText(
                "NodeName=n1 CPUAlloc=6 CPUEfctv=14 CPUTot=16\n12|RUNNING|4|None|a\n",
                "n1\n     np = 16\n     jobs = 0-3,6/1.t,4-5/12.t+7/3[4].t\n",
                "n1\n     jobs = 1.pbs/0, 12.pbs/1\n     resources_available.ncpus = 32\n",
                "<Data><Node><name>n1</name><np>16</np><jobs>0/1.t, 1/12.t</jobs></Node></Data>");
    }

    @Property(seed = "2")
    void noCountOfCoresIsNegative(@ForAll("nodes") String output) {
        withEachSystem(output, system -> {
            NodeCores cores = system.cores("n1", Set.of("12"));
            assertThat(cores.inUse()).isNotNegative();
            assertThat(cores.free()).isBetween(0, cores.total());
        });
    }

    @Provide
    Arbitrary<String> receipts() {
        return Damage.toText(
                "Welcome\n12;gpu\n",
                "Submitted batch job 12 on cluster gpu\n",
                " 77[].pbs.example.org \r\nThank you\n");
    }

    @Property(seed = "3")
    void idIsFitForACommandLine(@ForAll("receipts") String output) {
        withEachSystem(
                output,
                system -> assertThat(system.submit("a", Path.of("/x/job.sh"), "log"))
                        .matches("[0-9][\\w\\[\\].@:-]{0,600}"));
    }

    @Provide
    Arbitrary<String> hostsAnswers() {
        return Damage.toText("Welcome\n\nberth-answer: running 4711\n", "\nberth-answer: ended\njava: not found\n");
    }

    @Property(seed = "4")
    void pilotOnAHostHasEndedOnlyIfTheHostSaysSo(@ForAll("hostsAnswers") String output) {
        SshHost host = new SshHost("gpu1", SSH_POOL, command -> new Reply("ssh", 0, output, ""));

        answersOrRefuses(() -> host.pidOf("a")
                .ifPresentOrElse(
                        pid -> assertThat(pid).matches("[0-9]{0,10}"),
                        () -> assertThat(output).contains("berth-answer: ended")));
    }

    @Test
    void longWordOrListTakesNoLongerThanItsLength() {
        String node = "n1\n  np = 1\n  resources_available.ncpus = 1\n  jobs = ";
        for (String flood : List.of("1", "1,", "CPUAlloc=1 ", "0-999999/1.t,")) {
            noCountOfCoresIsNegative(node + flood.repeat(200_000 / flood.length()));
        }
        idIsFitForACommandLine("\n".repeat(200_000) + "?");
        everyJobThatIsAskedForHasAState("<?xml".repeat(40_000));
    }

    private interface Question {
        void ask(BatchSystem system) throws BatchException;
    }

    /** Torque is asked twice, the second time as Slurm's imitation of it. */
    private static void withEachSystem(String output, Question question) {
        CommandRunner real = command -> new Reply(command.program(), 0, output, output);
        CommandRunner imitation = command -> new Reply(command.program(), 0, output, "Unknown option: version");
        KINDS.forEach(
                kind -> answersOrRefuses(() -> question.ask(BatchSystem.of(kind, FakeCommands.NO_SITE, "ann", real))));
        answersOrRefuses(() -> question.ask(new Torque(FakeCommands.NO_SITE, "ann", imitation)));
    }

    private static void answersOrRefuses(Executable asking) {
        promptly(() -> {
            try {
                asking.execute();
            } catch (BatchException refusal) {
                assertThat(refusal.getMessage()).hasSizeBetween(1, 2000).doesNotContain("\n", "\0");
            }
        });
    }
}
