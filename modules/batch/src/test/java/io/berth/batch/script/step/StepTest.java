package io.berth.batch.script.step;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StepTest {
    /** Three nodes with two tasks, four CPUs and two GPUs each. */
    private static final Surroundings SCRIPT = Surroundings.of(List.of(
            "/work", "SLURM_JOB_NODELIST=n[1-3]", "SLURM_NTASKS=6", "SLURM_CPUS_ON_NODE=4", "SLURM_GPUS_ON_NODE=2"));

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            -l --cpu-bind=none --mpi=none --gres=gpu:2 | [0, 1, 2] | 2(x3)
            --ntasks-per-node=1 | [0, 1, 2] | 1(x3)
            -n1 | [0] | 1
            --nodes=1 --ntasks=1 -w n2 --exclusive | [1] | 1
            -N2 -x n1 | [1, 2] | 2(x2)
            -r 2 | [2] | 2
            -n 7 | [0, 1, 2] | 3,2(x2)
            -n 4 --ntasks-per-node=2 | [0, 1] | 2(x2)
            """)
    void tasksGoWhereTheOptionsSay(String options, String ranks, String tasksPerNode) {
        Step step = plan(options);

        assertThat(step.ranks()).hasToString(ranks);
        assertThat(step.layout().describe()).isEqualTo(tasksPerNode);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            -N 4 | needs 4 nodes, and the job has 3
            -w n9 | not one of the job's nodes
            -c 3 | needs 6 CPUs on a node
            --gpus-per-task=2 | needs 4 GPUs on a node
            --gres=gpu:1 | all the job's GPUs
            -n1 --exclusive | steps do not wait
            --mpi=pmix | no PMI
            --multi-prog | does not have it
            --container-image=x | does not have it
            -o out | redirect
            --gres=GPU:1 | all the job's GPUs
            --kill-on-bad-exit=maybe | yes or no
            -m cyclic | in blocks
            a : | several parts
            """)
    void whatCannotBeHonouredIsRefused(String options, String words) {
        assertThatThrownBy(() -> plan(options))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(words);
    }

    @Test
    void aTaskGetsTheScriptsChangesAndItsOwnNodesGpus() throws IOException {
        Surroundings start = Surroundings.of(List.of("/work", "GONE=1", "BERTH_NODE=n1", "CUDA_VISIBLE_DEVICES=0,1"));
        Surroundings now = Surroundings.of(List.of("/work", "NEW=a=b", "BERTH_NODE=n1", "CUDA_VISIBLE_DEVICES=7"));
        TaskOrder order = TaskOrder.of(
                new TaskOrder(List.of("true", ""), "sub", TaskOrder.changesBetween(start, now), 1, 1).words());

        Surroundings task =
                order.over(Surroundings.of(List.of("/fresh", "GONE=1", "BERTH_NODE=n2", "CUDA_VISIBLE_DEVICES=2,5")));

        assertThat(order.argv()).containsExactly("true", "");
        assertThat(task.words())
                .containsExactlyInAnyOrder(
                        "/fresh/sub", "PWD=/fresh/sub", "NEW=a=b", "BERTH_NODE=n2", "CUDA_VISIBLE_DEVICES=5");
    }

    @Test
    void linesOfTwoTasksStayWhole() throws IOException {
        ByteArrayOutputStream shared = new ByteArrayOutputStream();
        WholeLines first = new WholeLines(shared, "0: ", false);

        first.write("a\nhal".getBytes(StandardCharsets.UTF_8));
        new WholeLines(shared, "1: ", false).write("b\n".getBytes(StandardCharsets.UTF_8));
        first.write("f\nend".getBytes(StandardCharsets.UTF_8));
        first.flush();

        assertThat(shared.toString(StandardCharsets.UTF_8)).isEqualTo("0: a\n1: b\n0: half\n0: end");
    }

    @Test
    void onlyWhoKnowsTheJobsSecretIsServed() throws IOException {
        AtomicInteger served = new AtomicInteger();
        Door.Guest echo = channel -> {
            served.incrementAndGet();
            channel.send(Channel.Kind.STDOUT, channel.receive().orElseThrow().body());
        };
        try (Door door = new Door(new Meeting(0, List.of("127.0.0.1"), 0, "ours"), 0, echo)) {
            assertThatThrownBy(() -> Channel.dial("127.0.0.1", door.port(), "another job's"))
                    .hasMessageContaining("not part of this job");

            try (Channel channel = Channel.dial("127.0.0.1", door.port(), "ours")) {
                channel.send(Channel.Kind.STDIN, List.of("a", ""));
                assertThat(channel.receive().orElseThrow().words()).containsExactly("a", "");
            }
        }
        assertThat(served).hasValue(1);
    }

    private static Step plan(String options) {
        return Step.plan(new SrunOptions(List.of((options + " -- true").split(" ", -1))), SCRIPT);
    }
}
