package io.berth.batch.script.step;

import static io.berth.testing.Guard.promptly;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.testing.Damage;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.FutureTask;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;

@PropertyDefaults(tries = 300, shrinking = ShrinkingMode.OFF)
class StepsFuzzTest {
    @Provide
    Arbitrary<String> calls() {
        String job = "SLURM_JOB_NODELIST=n[1-3] SLURM_NTASKS=6 SLURM_CPUS_ON_NODE=4 SLURM_GPUS_ON_NODE=2 srun ";
        return Damage.toText(
                job + "-N2-3 -n 4 -c2 -x n1 -lu -K1 --gres=gpu:a100:2 true",
                job + "--ntasks-per-node=2 -r 1 --gpus-per-task=1 --gpus=4 -O --export=ALL,A=1 true",
                job + "-w n[2-3] --exclusive -m block:* --gpu-bind=none -- true");
    }

    @Property(seed = "1", tries = 600)
    void callOfSrunIsAStepWithinTheJobOrIsRefused(@ForAll("calls") String call) {
        List<String> words = List.of(("/work " + call).split(" ", -1));
        int srun = Math.max(1, words.indexOf("srun"));
        promptly(() -> {
            try {
                Step step = Step.plan(
                        new SrunOptions(words.subList(srun + 1, words.size())),
                        Surroundings.of(words.subList(0, srun)));
                assertThat(step.ranks())
                        .isNotEmpty()
                        .doesNotHaveDuplicates()
                        .allMatch(rank -> rank < step.hosts().size());
                assertThat(step.layout().tasksOn(step.ranks().size() - 1)).isPositive();
            } catch (IllegalArgumentException refusal) {
                assertThat(refusal)
                        .isExactlyInstanceOf(IllegalArgumentException.class)
                        .message()
                        .isNotBlank()
                        .doesNotContain("For input string");
            }
        });
    }

    @Provide
    Arbitrary<String> orders() {
        return Damage.toText(String.join(
                        "\0", new TaskOrder(List.of("echo", "a"), "sub", List.of("A=1", "B"), 1, 1).words())
                + "\0");
    }

    @Property(seed = "2")
    void orderForATaskHasACommandOrIsRefused(@ForAll("orders") String body) {
        Surroundings node = Surroundings.of(List.of("/work", "CUDA_VISIBLE_DEVICES=2,5"));
        promptly(() -> {
            try {
                TaskOrder order = TaskOrder.of(Words.decode(body.getBytes(UTF_8)));
                assertThat(order.argv()).isNotEmpty();
                assertThat(order.over(node).variable("CUDA_VISIBLE_DEVICES")).isIn("2", "5", "2,5");
            } catch (IOException refusal) {
                assertThat(refusal).hasMessageContaining("a message of the job's");
            }
        });
    }

    @Provide
    Arbitrary<byte[]> frames() {
        return Damage.toBytes(
                "\0\0\0\37" + "s1".repeat(20),
                "\0\u007f\u00ff\u00ffcut short",
                "\u007f\u00ff\u00ff\u00ff1",
                "\u0080\0\0\0",
                "\0\0\0\u0010" + "t".repeat(16));
    }

    @Property(seed = "3", tries = 40)
    void frameThatWasNotSealedEndsTheConnection(@ForAll("frames") byte[] frame) {
        promptly(() -> {
            try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                FutureTask<Void> sender = new FutureTask<>(() -> {
                    try (Socket socket = server.accept()) {
                        Channel.accept(socket, "ours").send(Channel.Kind.STDOUT, List.of("whole"));
                        socket.getOutputStream().write(frame);
                    }
                    return null;
                });
                Threads.start(sender::run);
                try (Channel channel =
                        Channel.dial(server.getInetAddress().getHostAddress(), server.getLocalPort(), "ours")) {
                    assertThat(channel.receive().orElseThrow().words()).containsExactly("whole");
                    try {
                        assertThat(channel.receive()).isEmpty();
                    } catch (IOException refusal) {
                        assertThat(refusal).hasMessageStartingWith("the other end ");
                    }
                }
            }
        });
    }
}
