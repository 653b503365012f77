package io.berth.product;

import static io.berth.product.Machine.NAME;
import static io.berth.product.Machine.eventually;
import static io.berth.product.Machine.gate;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonObject;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RunningIT extends SharedNode {
    @Test
    void runKeepsTheStreamsApartAndExitsWithTheJobsCode() {
        Run run = machine.berth("run", "echo out; echo err >&2; exit 7").exits(7);

        assertThat(run.stdout()).isEqualTo("out\n");
        assertThat(run.stderr()).endsWith("err\n").doesNotContain("out");
    }

    @Test
    void wordsArriveExactly() {
        Run run = machine.berth("run", "printf", "[%s]", "a b", "", "$HOME", "x;y", "--gpus", "@file");

        assertThat(run.succeeds().stdout()).isEqualTo("[a b][][$HOME][x;y][--gpus][@file]");
    }

    @Test
    void bytesSurviveInWordsVariablesAndTheDirectoryUnderTheCLocale() {
        Run run = machine.shell("""
                export LANG=C LC_ALL=C; word=$'caf\\xc3\\xa9\\xff'; mkdir $'d\\xc3\\xa9'; cd $'d\\xc3\\xa9'
                INHERITED=$word "$BERTH" run -e "NAMED=$word" \\
                  sh -c 'printf "%s|" "$1" "$INHERITED" "$NAMED" "${PWD##*/}" "$LC_ALL"' sh "$word" >../got
                cd ..; rmdir $'d\\xc3\\xa9'
                printf '%s|' "$word" "$word" "$word" $'d\\xc3\\xa9' C | cmp - got""");

        assertThat(run.succeeds().stdout()).isEmpty();
    }

    @Test
    void environmentIsTheCallersPlusBerthsAndNeverTheToken() throws Exception {
        String token = Files.readString(machine.home.resolve("token")).strip();
        Map<String, String> caller = Map.of("BERTH_TOKEN", token, "odd.name", "two\nlines");

        List<String> plain = List.of(
                machine.shell("exec env -0 BERTH_HOME=").succeeds().stdout().split("\0"));
        List<String> job = List.of(
                machine.berth(caller, "run", "env", "-0").succeeds().stdout().split("\0"));

        assertThat(job)
                .contains(
                        "odd.name=two\nlines",
                        "BERTH_NODE=" + NAME,
                        "BERTH_ATTEMPT=1",
                        "BERTH_TASK_INDEX=0",
                        "PYTHONUNBUFFERED=1");
        assertThat(job)
                .containsAll(plain.stream()
                        .filter(variable -> !variable.matches("(?s)(BERTH|BERTH_HOME|_|SHLVL|CUDA_\\w+)=.*"))
                        .toList());
        assertThat(job).noneMatch(variable -> variable.contains(token) || variable.startsWith("_berth"));
    }

    @Test
    void exitCode137IsToldApartFromAKill() {
        JsonObject exited = machine.awaitEnd(machine.submit("exit 137"));
        JsonObject killed = machine.awaitEnd(machine.submit("kill -9 $$"));

        assertThat(exited.getInteger("exit_code")).isEqualTo(137);
        assertThat(killed.getInteger("exit_code")).isNull();
        assertThat(killed.getString("reason")).contains("signal 9 (SIGKILL)");
    }

    @Test
    void missingProgramOrDirectoryFailsAtOnceNamingPathAndNodeAndDisturbsNothing() {
        String bystander = machine.submit("--gpus", "1", gate("bystander"));

        machine.berth("run", "/no/such/program", "arg").isRefused("/no/such/program", NAME);
        machine.berth("run", "--cwd", "/no/such/place", "true").isRefused("/no/such/place", NAME);
        assertThat(machine.berth("run", "./no-such-script").exits(127).stderr()).contains("./no-such-script", NAME);

        machine.open("bystander");
        machine.berth("wait", bystander).succeeds();
    }

    @Test
    void jobWhoseDirectoryHasVanishedRunsInAFreshOneAndSaysSo() {
        String blocker = machine.submit("--gpus", "4", gate("vanished"));
        String id = machine.shell(
                        "mkdir gone; (cd gone; \"$BERTH\" submit --gpus 1 -e KEPT=yes 'echo $KEPT >kept'); rmdir gone")
                .succeeds()
                .stdout()
                .strip();

        machine.open("vanished");
        machine.berth("wait", blocker, id).succeeds();

        assertThat(machine.berth("status", id).succeeds().stdout()).contains("fresh directory", "/gone");
        assertThat(machine.home.resolve("work/" + id + ".0/kept")).hasContent("yes");
    }

    @Test
    void cancelLeavesNothingOfATreeWhoseLeafIgnoresTerm() throws Exception {
        machine.write("leaf.sh", "trap '' TERM; echo $$ >leaf; " + gate("never"));
        machine.write("middle.sh", "echo $$ >middle; sh leaf.sh & wait");
        String id = machine.submit("echo $$ >top; sh middle.sh & wait");
        List<String> pids = List.of(machine.awaitFile("top"), machine.awaitFile("middle"), machine.awaitFile("leaf"));
        assertThat(pids).allMatch(Machine::isAlive);

        machine.berth("cancel", id).succeeds();

        assertThat(machine.awaitEnd(id).getString("state")).isEqualTo("CANCELLED");
        assertThat(pids).noneMatch(Machine::isAlive);
    }

    @Test
    void orphanInANewSessionIsGoneBeforeItsGpuIsHandedOn() throws Exception {
        machine.write("orphan.sh", "trap '' TERM; echo $$ >orphan; " + gate("never"));
        String holder = machine.submit("--gpus", "4", "(setsid sh orphan.sh &); " + gate("never"));
        String orphan = machine.awaitFile("orphan");
        String heir = machine.submit("--gpus", "1", "test ! -e /proc/" + orphan);

        machine.berth("cancel", holder).succeeds();

        machine.berth("wait", heir).succeeds();
    }

    @Test
    void walltimeSendsTermThenKill() {
        Run run = machine.berth("run", "-w", "1s", "trap 'echo got TERM' TERM; " + gate("never"))
                .exits(128 + 9);

        assertThat(run.stdout()).isEqualTo("got TERM\n");
        assertThat(run.stderr()).contains("walltime of 1s exceeded");
    }

    @Test
    void interruptCancelsButHangUpLeavesTheJobRunning() throws Exception {
        // Whatever started the tests may ignore these signals, and its children would too.
        String start = "exec env --default-signal=INT,HUP \"$BERTH\" run ";
        Run interrupted = machine.shell(start + "'echo $BERTH_JOB_ID; " + gate("never") + "'");
        Run hungUp = machine.shell(start + "'echo $BERTH_JOB_ID; " + gate("hung-up") + "'");
        eventually(() -> interrupted.stdout().endsWith("\n") && hungUp.stdout().endsWith("\n"));

        machine.shell("kill -INT " + interrupted.process().pid() + "; kill -HUP "
                        + hungUp.process().pid())
                .succeeds();

        assertThat(machine.job(interrupted.exits(130).stdout().strip()).getString("state"))
                .isEqualTo("CANCELLED");
        String survivor = hungUp.exits(129).stdout().strip();
        machine.open("hung-up");
        machine.berth("wait", survivor).succeeds();
    }
}
