package io.berth.product;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.config.BatchKind;
import io.berth.config.ConfigEditor;
import io.berth.config.Settings;
import io.berth.config.UserCap;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Job scripts as people bring them, on two real nodes. */
@Lengthy
class ScriptsIT {
    @TempDir
    static Path directory;

    private static Lab lab;
    private static Machine user;

    @BeforeAll
    static void startTwoNodes() {
        lab = new Lab(directory, Lab.LOOPBACK, "cpus: 4", "gpus: 2", "memory: 8G", "max_retries: 0");
        user = lab.found("both", 1);
        lab.join(2, lab.invite(1, "worker"));
        lab.start(1, 2);
        lab.awaitReady(1, 1, 2);
    }

    @AfterAll
    static void stop() {
        lab.close();
    }

    @Test
    void aSlurmArrayFromWindowsRunsAsItWasSubmittedAndWritesWhereItSays() {
        user.write("array.sh", "\ufeff" + """
    #SBATCH -J sweep --array=0,1,4 --partition=gpu
    #SBATCH --gres gpu:1 -c 2  # each
    #SBATCH -o logs/%x-%A_%a.out -e logs/%a.err
    srun echo "$SLURM_ARRAY_TASK_ID $SLURM_CPUS_PER_TASK $SLURM_GPUS_ON_NODE $1"
    echo "$BERTH_SCRIPT_DIR" >&2
    """.replace("\n", "\r\n"));

        Run submit = user.berth("submit", "--hold", "--cpus", "3", "--script", "array.sh", "a b")
                .succeeds();
        String id = submit.stdout().strip();
        user.write("array.sh", "exit 1\n");
        user.berth("jobs", "release", id).succeeds();
        user.berth("wait", id).succeeds();

        assertThat(submit.stderr()).contains("warning: array.sh:1: #SBATCH --partition=gpu is ignored");
        assertThat(user.job(id).getString("array")).isEqualTo("0-1,4");
        assertThat(user.directory.resolve("logs/sweep-" + id + "_4.out")).hasContent("4 3 1 a b");
        String folder = user.berth("logs", id + ".4").succeeds().stderr().strip();
        assertThat(user.directory.resolve("logs/4.err")).hasContent(folder);
        assertThat(Path.of(folder)).isAbsolute().doesNotExist();
    }

    @Test
    void aSlurmScriptRunsOnceAndSrunReachesBothNodes() {
        user.write("two.sh", """
    #!/bin/bash -l
    #SBATCH --nodes=2 --ntasks-per-node=2 --gpus-per-task=1
    hosts=($(scontrol show hostnames "$SLURM_JOB_NODELIST"))
    echo "once: ${#hosts[@]} nodes, RANK=${RANK-unset}"
    mkdir -p below && cd below && export WORD='a b'
    srun -l bash -c 'echo $SLURM_NODEID $SLURM_LOCALID $CUDA_VISIBLE_DEVICES $WORD ${PWD##*/}' | sort
    srun --ntasks-per-node=1 printenv BERTH_NODE | sort
    seq 50000 | srun -N1 -n1 -w "${hosts[1]}" tail -n 1
    srun --mpi=pmix true || echo refused
    srun -n2 sh -c 'exit $((3 + SLURM_PROCID))'
    """);

        Run run = user.berth("run", "--script", "two.sh").exits(4);

        assertThat(run.stdout()).endsWith("""
    once: 2 nodes, RANK=unset
    0: 0 0 0 a b below
    1: 0 1 1 a b below
    2: 1 0 0 a b below
    3: 1 1 1 a b below
    n1
    n2
    50000
    refused
    """);
        assertThat(run.stderr())
                .contains("--mpi=pmix: it cannot be honoured", "rank 0 exited with code 4")
                .doesNotContain("trying again");
    }

    @Test
    void srunPassesSignalsOnAndCancellingLeavesNoTask() throws IOException {
        user.write("long.sh", """
    #SBATCH -N 2
    srun bash -c 'trap "echo >got.$SLURM_PROCID" USR1; echo $$ >pid.$SLURM_PROCID; %s' &
    echo $! >pid.srun
    wait
    """.formatted(Machine.gate("never")));
        String id = user.submit("--script", "long.sh");
        List<String> pids = List.of(user.awaitFile("pid.0"), user.awaitFile("pid.1"));

        user.shell("kill -USR1 " + user.awaitFile("pid.srun")).succeeds();
        user.awaitFile("got.0");
        user.awaitFile("got.1");
        user.berth("cancel", id).succeeds();

        assertThat(user.awaitEnd(id).getString("state")).isEqualTo("CANCELLED");
        assertThat(pids).noneMatch(Machine::isAlive);
    }

    @Test
    void aPbsScriptFromTheApiRunsOnNodesThatLackItsDirectoryAndCanBeRetried() throws IOException {
        String text = """
    #PBS -l nodes=2:ppn=2:gpus=1,walltime=0:10:00 -q long
    #PBS -N old -j oe -o logs/
    cd "$PBS_O_WORKDIR" || exit
    wc -l <"$PBS_NODEFILE"
    sed 's/.*-gpu//' "$PBS_GPUFILE"
    echo "$PBS_JOBNAME $PBS_JOBID $(ls logs/old.o$PBS_JOBID)" >&2
    [ "$BERTH_ATTEMPT" -gt "$(cat FLAG)" ] || { echo "$BERTH_ATTEMPT" >FLAG; exit 1; }
    """.replace("FLAG", user.write("flag", "99\n").toString());
        WebClient api = WebClient.ownerOf(user);
        JsonObject caller = JsonObject.of(
                "directory",
                Base64.getEncoder()
                        .encodeToString(
                                directory.resolve("elsewhere").toString().getBytes(StandardCharsets.UTF_8)));

        JsonObject answer = api.call("Submit", JsonObject.of("script", JsonObject.of("text", text), "caller", caller));
        String id = answer.getString("id");
        assertThat(answer.getJsonArray("warnings").encode()).contains("script:1: #PBS -q long is ignored");
        assertThat(api.awaitEnd(id).getString("state")).isEqualTo("FAILED");
        user.berth("jobs", "retry", id).succeeds();

        assertThat(api.awaitEnd(id).getString("state")).isEqualTo("COMPLETED");
        assertThat(user.berth("logs", id).succeeds().stdout()).isEqualTo("4\n0\nold " + id + " logs/old.o" + id + "\n");
        assertThat(directory.resolve("elsewhere")).doesNotExist();
    }

    @Test
    void gorquesBlocksAreJobsAndItsHigherPriorityRunsFirst() throws IOException {
        user.write("low.gq", "[\necho low >>order\n]\n[\necho low >>order\n]\n");
        user.write("high.gq", "priority: 5\n[\n#!/bin/false\necho high $CUDA_VISIBLE_DEVICES >>order\n]\n");
        String blocker = user.submit("--exclusive", "--require", "ad.name == 'n1'", Machine.gate("go"));

        List<String> low = user.submit("--cpus", "4", "--require", "ad.name == 'n1'", "--script", "low.gq")
                .lines()
                .toList();
        user.submit("--cpus", "4", "--require", "ad.name == 'n1'", "--script", "high.gq");
        user.open("go");
        user.berth("wait", blocker, low.get(0), low.get(1)).succeeds();

        assertThat(user.awaitFile("order")).isEqualTo("high 0\nlow\nlow");
    }

    @Test
    void anOrdinaryJobDoesNotInheritTheVariablesOfABatchJob() {
        Map<String, String> inside = Map.of("SLURM_NTASKS", "4", "PBS_JOBID", "7", "SLURM_CONF", "kept");

        assertThat(user.berth(inside, "run", "echo $SLURM_NTASKS $PBS_JOBID $SLURM_CONF")
                        .succeeds()
                        .stdout())
                .isEqualTo("kept\n");
    }

    @Test
    void setupImportsGorquesHostsAndLimits(@TempDir Path elsewhere) {
        Machine admin = new Machine(elsewhere);
        admin.write(
                "gorque.json",
                "{\"hosts\": [\"g1\", \"g2\"], \"user_jobs\": {\"default\": 2, \"override\": {\"ann\": 5}}, \"job_log_dir\": \"/l\"}");
        admin.write("bad.json", "{\"hosts\": [\"-oProxyCommand=x\"]}");

        admin.berth("setup", "--non-interactive", "--import", "bad.json").isRefused("bad.json", "a list of hosts");
        admin.berth("setup", "--non-interactive", "--bind-addr", "127.0.0.1", "--import", "gorque.json")
                .succeeds();

        Settings settings = ConfigEditor.settingsIn(ConfigEditor.edited(admin.home.resolve("config.yaml"), Map.of()));
        assertThat(settings.pools()).singleElement().satisfies(pool -> {
            assertThat(pool.kind()).isEqualTo(BatchKind.SSH);
            assertThat(pool.start().hosts()).containsExactly("g1", "g2");
            assertThat(pool.size().maxJobs()).isEqualTo(1);
        });
        assertThat(settings.policy().userJobs()).isEqualTo(new UserCap(OptionalInt.of(2), Map.of("ann", 5)));
    }
}
