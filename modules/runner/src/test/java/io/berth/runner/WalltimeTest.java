package io.berth.runner;

import static io.berth.runner.StandInDaemon.await;
import static io.berth.runner.StandInDaemon.isRunning;
import static io.berth.runner.TestNode.ENDLESS_MILLIS;
import static io.berth.runner.TestNode.gate;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.berth.api.records.AttemptId;
import io.berth.api.records.Exit;
import io.berth.api.records.StopCause;
import io.berth.runner.wire.ProcessSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The warning is brought on by shortening the walltime, so that no test races a program's start. */
class WalltimeTest extends SharedSupervisor {
    private static final long DISTANT_WARNING = 3 * ENDLESS_MILLIS;
    private static final long WARNING_DUE = ENDLESS_MILLIS + 1;

    /** Its helper inherits the handler, as a forked data loader does. */
    private static final String TRAINER = """
            $| = 1;
            $who = "trainer";
            $SIG{$ARGV[0]} = sub { print "$who warned\\n"; $warned = 1 };
            pipe(DONE, OPEN);
            unless (fork) { $who = "helper"; close OPEN; print "ready\\n"; <DONE>; print "helper done\\n"; exit }
            select(undef, undef, undef, 0.01) until $warned;
            close OPEN;
            wait;
            """;

    private static final String TRAP = "trap 'echo warned' USR1; echo ready; while :; do sleep 0.01; done";

    @BeforeAll
    static void writeTrainer() throws IOException {
        Files.writeString(home.resolve("train.pl"), TRAINER);
    }

    @Test
    void aLimitCanBeAddedToARunningJob() {
        AttemptId id = node.launch(node.command("sleep", "600"));
        node.supervisor().setWalltime(id, 1);

        assertThat(node.awaitEnd(id).getExit().getStopCause()).isEqualTo(StopCause.STOP_WALLTIME);
    }

    @Test
    void aLimitThatWasLengthenedOrRemovedIsOutlived() {
        AttemptId longer = node.launch(node.command("sleep", "600").setWalltimeMs(1000));
        node.supervisor().setWalltime(longer, ENDLESS_MILLIS);
        AttemptId unlimited = node.launch(node.command("sleep", "600").setWalltimeMs(1000));
        node.supervisor().setWalltime(unlimited, 0);

        node.run(node.command("sleep", "600").setWalltimeMs(1000));

        assertThat(node.cancel(longer).getStopCause()).isEqualTo(StopCause.STOP_CANCELLED);
        assertThat(node.cancel(unlimited).getStopCause()).isEqualTo(StopCause.STOP_CANCELLED);
    }

    @Test
    void moreTimeComesTooLateOnceStoppingHasBegun() throws IOException {
        AttemptId id = launchAndAwaitReady(node.shell("trap '' TERM; echo ready; " + gate("late")));
        node.supervisor().setWalltime(id, 1);
        node.supervisor().setWalltime(id, 0);
        node.sync();
        node.open("late");

        assertThat(node.awaitEnd(id).getExit().getStopCause()).isEqualTo(StopCause.STOP_WALLTIME);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            USR1 | exec perl train.pl USR1
            USR1 | cd . && perl train.pl USR1 && true
            INT  | cd . && perl train.pl INT && true
            TERM | sh -c 'perl train.pl TERM; true'; true
            USR2 | perl -e 'system qw(perl train.pl USR2)'
            USR1 | bash -c 'trap true EXIT; perl train.pl USR1; true'
            USR1 | `perl train.pl USR1 | cat`
            """)
    void theWarningReachesTheProgramAndSparesItsWrappersAndHelpers(String signal, String line) throws IOException {
        assumeTrue(
                Files.isExecutable(Path.of("/usr/bin/perl")) && Files.isExecutable(Path.of("/bin/bash")),
                "It needs perl and bash");
        AttemptId id = launchAndAwaitReady(warned(line, signal));

        node.supervisor().setWalltime(id, WARNING_DUE);

        assertThat(node.awaitEnd(id).getExit())
                .returns(Exit.Kind.EXITED, Exit::getKind)
                .returns(0, Exit::getCode);
        assertThat(node.stdout(id)).isEqualTo("ready\ntrainer warned\nhelper done\n");
    }

    @Test
    void withNoHandlerAnywhereTheSignalHasItsUsualEffect() throws IOException {
        ProcessSpec.Builder sleeper = node.command("sleep", "600");
        AttemptId id = node.launch(
                sleeper.setWarningSignal("HUP").setWarningMs(ENDLESS_MILLIS).setWalltimeMs(WARNING_DUE));

        assertThat(node.awaitEnd(id).getExit().getSignal()).isEqualTo(1);
    }

    @Test
    void theWarningComesOnceAndAgainOnlyAfterAnExtensionPastIt() throws IOException {
        AttemptId id = launchAndAwaitReady(warned(TRAP, "USR1"));
        node.supervisor().setWalltime(id, WARNING_DUE);
        await().until(() -> node.stdout(id).contains("warned"));

        node.supervisor().setWalltime(id, WARNING_DUE);
        node.supervisor().setWalltime(id, WARNING_DUE + 1);
        node.run(node.command("sleep", "0.1"));
        assertThat(node.stdout(id)).isEqualTo("ready\nwarned\n");

        node.supervisor().setWalltime(id, DISTANT_WARNING);
        node.supervisor().setWalltime(id, WARNING_DUE);
        await().until(() -> node.stdout(id).equals("ready\nwarned\nwarned\n"));
        assertThat(node.cancel(id).getStopCause()).isEqualTo(StopCause.STOP_CANCELLED);
    }

    @Test
    void aSuccessorWarnsAndKeepsAChangedWalltimeWithNoDaemon() throws IOException {
        ProcessHandle first = node.supervisorProcess();
        AttemptId id = launchAndAwaitReady(warned(TRAP, "USR1"));
        AttemptId shortened = node.launch(node.command("sleep", "600"));
        int sleeper = node.awaitStart(shortened).getPid();
        node.supervisor().setWalltime(id, ENDLESS_MILLIS + 2000);
        node.supervisor().setWalltime(shortened, 2000);
        node.sync();

        node.greetingAfter(first::destroyForcibly);
        node.disconnect();

        await().until(() -> node.stdout(id).contains("warned") && !isRunning(sleeper));
        node.connect();
        node.cancel(id);
        assertThat(node.awaitEnd(shortened).getExit().getStopCause()).isEqualTo(StopCause.STOP_WALLTIME);
    }

    @Test
    void anUnknownSignalFailsTheStart() {
        assertThat(node.run(warned("true", "KILL")).getExit())
                .returns(Exit.Kind.START_FAILED, Exit::getKind)
                .returns("this node cannot send the warning signal KILL", Exit::getDetail);
    }

    private static ProcessSpec.Builder warned(String line, String signal) {
        return node.shell(line)
                .setWarningSignal(signal)
                .setWarningMs(ENDLESS_MILLIS)
                .setWalltimeMs(DISTANT_WARNING);
    }

    private static AttemptId launchAndAwaitReady(ProcessSpec.Builder spec) {
        AttemptId id = node.launch(spec);
        node.awaitStart(id);
        await().until(() -> node.stdout(id).startsWith("ready\n"));
        return id;
    }
}
