package io.berth.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SimulateTest {
    private static final String ITP_HEADER = "job_id,submission_time,duration,num_gpu\n";
    private static final String NODES = "sn,cpu_milli,memory_mib,gpu,model\na,64000,1024,2,T4\nb,64000,1024,0,\n";
    private static final String POD_HEADER = "name,cpu_milli,memory_mib,num_gpu,gpu_milli,gpu_spec\n";

    @TempDir
    Path folder;

    private record Result(int code, String out, String err) {}

    @Test
    void swfKeepsOnlyUsableJobsAndCutsRunsToTheirLimits() throws IOException {
        String file = write("a.swf", """
                ; MaxNodes: 2
                ; MaxProcs: 4

                1 20 0 90  1 -1 -1  2 60 -1 1 7 1 -1 -1 -1 -1 -1
                2 10 0 30  3 -1 -1 -1 60 -1 1 8 1 -1 -1 -1 -1 -1
                3 30 0 30  5 -1 -1  5 60 -1 1 7 1 -1 -1 -1 -1 -1
                4 30 0 30 -1 -1 -1 -1 60 -1 1 7 1 -1 -1 -1 -1 -1
                5 30 0  0  1 -1 -1  1 60 -1 1 7 1 -1 -1 -1 -1 -1
                6 30 0 30  1 -1 -1  1 -1 -1 1 7 1 -1 -1 -1 -1 -1
                """);

        assertThat(SwfTrace.read(Path.of(file), OptionalInt.empty()).jobs())
                .containsExactly(
                        new TraceJob(10_000, 30_000, 60_000, "user8", 1, 3),
                        new TraceJob(20_000, 60_000, 60_000, "user7", 1, 2));
        assertThat(simulate("swf", file).out()).startsWith("1 node of 4 CPUs, 2 jobs (4 dropped)");
        assertThat(simulate("swf", file, "--processors", "5").out()).startsWith("1 node of 5 CPUs, 3 jobs (3 dropped)");
    }

    @Test
    void itpPrintsTheCoreBesideTheBaseline() throws IOException {
        String file = write("a.csv", ITP_HEADER + "a,0,7200,16\r\n\"b,c\",3600,3600,8\r\n");

        Result result = simulate("itp", file, "--nodes", "2");

        assertThat(result.code()).isZero();
        assertThat(result.out()).isEqualTo("""
                2 nodes of 8 GPUs, 2 jobs (0 dropped)
                                                   Berth              FCFS
                jobs run                          2 of 2            2 of 2
                mean bounded slowdown               1.50              1.50
                mean wait                        0.500 h           0.500 h
                longest wait                     1.000 h           1.000 h
                utilisation                       83.33%            83.33%
                """);
    }

    @Test
    void openbPrintsEachSeedAndTheMean() throws IOException {
        write(OpenbTrace.NODE_LIST, NODES);
        write("pods.csv", POD_HEADER + "p,1000,1,1,300,T4|A10\n");

        Result result = simulate("openb", folder.toString(), "--pods", "pods.csv", "--seed", "7");

        assertThat(result.out().lines())
                .hasSize(12)
                .startsWith("2 nodes, 2 GPUs, 1 pod; GPU capacity allocated at 130% demand", "seed 7      90.00%")
                .endsWith("seed 16     90.00%", "mean        90.00%");
    }

    @Test
    void theEnvironmentChangesThePolicyButCannotLimitTheQueue() {
        assertThat(Simulate.policy(Map.of("BERTH_MAX_RETRIES", "7", "BERTH_MAX_QUEUE_SIZE", "1")))
                .matches(policy -> policy.maxRetries() == 7 && policy.maxQueueSize() == 0);
    }

    @Test
    void aBadSwfFileIsRefusedWithItsPlace() throws IOException {
        assertRefused("none.swf: there is no such file", "swf", folder + "/none.swf");
        assertRefused("Give the number with --processors", "swf", write("a.swf", ""));
        assertRefused("a.swf has no job with", "swf", write("a.swf", "; MaxProcs: 4\n"));
        assertRefused("a.swf:1: MaxProcs is '0'", "swf", write("a.swf", "; MaxProcs: 0\n"));
        assertRefused("a.swf:2: the line ends before field 4", "swf", write("a.swf", "; MaxProcs: 4\n1 2 3\n"));
        assertRefused("a.swf:2: field 2 (submit time) is 'x'", "swf", write("a.swf", "; MaxProcs: 4\n1 x 3\n"));
    }

    @Test
    void aBadCsvFileIsRefusedWithItsPlace() throws IOException {
        assertRefused("a.csv has no rows", "itp", write("a.csv", ""));
        assertRefused("a.csv has no column 'num_gpu'", "itp", write("a.csv", NODES));
        assertRefused("a.csv:3: duration is '-1'", "itp", write("a.csv", ITP_HEADER + "a,0,1,1\nb,0,-1,1\n"));
        assertRefused("a.csv:2: the row ends before", "itp", write("a.csv", ITP_HEADER + "a,0"));
        assertRefused("the cluster's 128 GPUs", "itp", write("a.csv", ITP_HEADER + "a,0,1,129\n"));
        assertRefused("cannot read", "itp", write("a.csv", ITP_HEADER + "\"a,0,1,1\n"));
    }

    @Test
    void aBadPodListIsRefused() throws IOException {
        write(OpenbTrace.NODE_LIST, NODES);

        write(OpenbTrace.POD_LIST, POD_HEADER + "p,1000,1,0,0,\n");
        assertRefused("asks for a GPU, so there is nothing to pack", "openb", folder.toString());
        write(OpenbTrace.POD_LIST, POD_HEADER + "p,1000,1,1,0,\n");
        assertRefused(":2: gpu_milli is '0'; expected a whole number from 1 to 1000", "openb", folder.toString());
        write(OpenbTrace.POD_LIST, POD_HEADER + "p,1000,1,1,500,T4' || true\n");
        assertRefused("expected GPU models such as", "openb", folder.toString());
    }

    @Test
    void aBadOptionIsWrongUsage() {
        Result result = simulate("itp", "a.csv", "--nodes", "0");

        assertThat(result.code()).isEqualTo(2);
        assertThat(result.err()).startsWith("--nodes must be from 1 to 100000, not 0.");
    }

    private String write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text).toString();
    }

    private static void assertRefused(String complaint, String... arguments) {
        Result result = simulate(arguments);
        assertThat(result.err()).startsWith("simulate: ").contains(complaint).hasLineCount(1);
        assertThat(result.code()).isEqualTo(1);
    }

    private static Result simulate(String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int code = Simulate.commandLine(Map.of())
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(arguments);
        return new Result(code, out.toString(), err.toString());
    }
}
