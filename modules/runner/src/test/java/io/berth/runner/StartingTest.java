package io.berth.runner;

import static io.berth.runner.StandInDaemon.await;
import static io.berth.runner.StandInDaemon.utf8;
import static io.berth.runner.TestNode.gate;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.google.protobuf.ByteString;
import io.berth.api.Limits;
import io.berth.api.records.AttemptId;
import io.berth.api.records.AttemptStatus;
import io.berth.api.records.Exit;
import io.berth.api.records.GpuShare;
import io.berth.api.records.Grant;
import io.berth.api.v1.LogStream;
import io.berth.runner.wire.Fallback;
import io.berth.runner.wire.ProcessSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StartingTest extends SharedSupervisor {

    @TempDir
    Path folder;

    @AfterAll
    static void supervisorOutlivedEveryBadStart() {
        assertThat(node.disconnections).isEmpty();
    }

    @Test
    void reportsTheStartAndThenTheEndWithGrantNoteAndTails() throws IOException {
        Grant grant = Grant.newBuilder()
                .addGpus(GpuShare.newBuilder().setGpuId("GPU-a").setMillionths(1_000_000))
                .build();

        AttemptId id = node.launch(node.shell("echo $$; seq 5000 >&2; " + gate("end") + "; exit 3")
                .setGrant(grant)
                .setNote("a note"));
        node.awaitStart(id);
        node.open("end");
        AttemptStatus end = node.awaitEnd(id);

        assertThat(node.reportsOf(end.getId()))
                .extracting(AttemptStatus::hasExit)
                .containsExactly(false, true);
        assertThat(node.reportsOf(end.getId())).allSatisfy(status -> {
            assertThat(status.getPid() + "\n").isEqualTo(end.getStdoutTail().toStringUtf8());
            assertThat(status.getGrant()).isEqualTo(grant);
            assertThat(status.getNote()).isEqualTo("a note");
        });
        assertThat(end.getExit().getCode()).isEqualTo(3);
        assertThat(end.getStderrTail().toStringUtf8())
                .hasSize(Limits.KEPT_TAIL_BYTES)
                .endsWith("\n5000\n");
        assertThat(node.logs.path(end.getId(), LogStream.STDOUT).toFile().lastModified())
                .isEqualTo(end.getEndTime());
    }

    @Test
    void wordsArriveExactly() {
        assertThat(output(node.command("printf", "[%s]", "a b", "", "$HOME", "x;y", "h\u00e9\u65e5")))
                .isEqualTo("[a b][][$HOME][x;y][h\u00e9\u65e5]");
    }

    @Test
    void bytesOfNoCharacterSetSurviveInWordsVariablesAndDirectory() {
        ByteString odd = ByteString.fromHex("fffe80");
        ByteString directory = utf8(folder + "/").concat(odd);
        node.run(node.command("mkdir").addArgv(directory));

        AttemptStatus end = node.run(node.command("sh", "-c", "printf %s \"$0\" \"$ODD\"; basename \"$(pwd -P)\"")
                .addArgv(odd)
                .addEnvironment(utf8("ODD=").concat(odd))
                .setDirectory(directory));
        node.run(node.command("rmdir").addArgv(directory));

        assertThat(HexFormat.of().formatHex(end.getStdoutTail().toByteArray())).isEqualTo("fffe80fffe80fffe800a");
    }

    @Test
    void theEnvironmentIsTheSpecsWithPwdAndAMarkOfItsOwn() {
        String variables = output(node.command("env")
                .addEnvironment(utf8("CUDA_VISIBLE_DEVICES="))
                .addEnvironment(utf8("PWD=/elsewhere"))
                .addEnvironment(utf8("BERTH_ATTEMPT_MARK=outer")));

        assertThat(variables)
                .matches("PATH=/usr/bin:/bin\nCUDA_VISIBLE_DEVICES=\nPWD=\\Q" + home
                        + "\\E\nBERTH_ATTEMPT_MARK=[-0-9a-f/]+\n");
    }

    @Test
    void theJournalHoldsNeitherCommandNorEnvironment() throws IOException {
        node.run(node.command("true", "secret-word").addEnvironment(utf8("KEY=secret-value")));

        assertThat(ByteString.copyFrom(Files.readAllBytes(node.directory.resolve("journal")))
                        .toStringUtf8())
                .isNotEmpty()
                .doesNotContain("secret");
    }

    @Test
    void aLogHoldsEveryByteValueAndOnlyItsOwnerMayReadIt() throws IOException {
        byte[] bytes = new byte[256];
        IntStream.range(0, 256).forEach(value -> bytes[value] = (byte) value);
        Path file = Files.write(folder.resolve("bytes"), bytes);

        AttemptId id = node.run(node.command("cat", file.toString())).getId();

        assertThat(node.logs.read(id, LogStream.STDOUT, 0, 1000).toByteArray()).isEqualTo(bytes);
        assertThat(mode(node.logs.path(id, LogStream.STDOUT))).isEqualTo("rw-------");
        assertThat(mode(node.logs.path(id, LogStream.STDERR))).isEqualTo("rw-------");
        assertThat(mode(node.directory)).isEqualTo("rwx------");
    }

    @Test
    void outputCanBeReadWhileTheJobRuns() {
        AttemptId id = node.launch(node.shell("echo first; exec sleep 600"));

        await().until(() -> node.stdout(id).equals("first\n"));

        assertThat(node.cancel(id).getSignal()).isEqualTo(15);
    }

    @Test
    void exit137IsToldFromSigkill() {
        Exit code = node.run(node.shell("exit 137")).getExit();
        Exit signal = node.run(node.shell("kill -KILL 0")).getExit();

        assertThat(List.of(code.getKind(), code.getCode(), code.getSignal())).containsExactly(Exit.Kind.EXITED, 137, 0);
        assertThat(List.of(signal.getKind(), signal.getCode(), signal.getSignal()))
                .containsExactly(Exit.Kind.SIGNALLED, 0, 9);
    }

    @Test
    void aJobInheritsNoSignalSettingsDescriptorsOrSession() {
        assertThat(output(node.command("grep", "-E", "^Sig(Blk|Ign)", "/proc/self/status")))
                .matches("SigBlk:\t0+\nSigIgn:\t0+\n");
        assertThat(output(node.shell("ls /proc/$$/fd; readlink /proc/$$/fd/0"))).isEqualTo("0\n1\n2\n/dev/null\n");
        assertThat(output(node.command("cut", "-d ", "-f1,5,6", "/proc/self/stat")))
                .matches("(\\d+) \\1 \\1\n");
    }

    @Test
    void searchesTheJobsOwnPathFromItsOwnDirectory() throws IOException {
        file("first/tool", "#!/bin/sh\necho not executable", "rw-------");
        file("second/tool", "#!/bin/sh\necho second", "rwx------");
        file("tool", "#!/bin/sh\necho here", "rwx------");

        assertThat(output(inFolder("tool").setEnvironment(0, utf8("PATH=missing:first:second:"))))
                .isEqualTo("second\n");
        assertThat(output(inFolder("tool").setEnvironment(0, utf8("PATH=first:"))))
                .isEqualTo("here\n");
        assertThat(output(inFolder("echo", "default").clearEnvironment())).isEqualTo("default\n");
    }

    @Test
    void aScriptWithNoShebangRunsThroughTheShell() throws IOException {
        file("plain", "echo \"$0 [$1]\"", "rwx------");

        assertThat(output(inFolder("./plain", "a b"))).isEqualTo("./plain [a b]\n");
    }

    @Test
    void aProgramThatCannotStartIsNamedWithTheCause() throws IOException {
        file("data", "", "rw-------");
        file("lost", "#! /no/python -u\n", "rwx------");
        file("dos", "#!/bin/sh\r\n", "rwx------");

        assertThat(failure(inFolder("no-such")))
                .isEqualTo("the program 'no-such' was not found in the PATH '/usr/bin:/bin'");
        assertThat(failure(inFolder("/no/such"))).isEqualTo("the program '/no/such' does not exist");
        assertThat(failure(inFolder("./data"))).isEqualTo("the program '" + folder + "/./data' is not executable");
        assertThat(failure(inFolder("/usr"))).isEqualTo("the program '/usr' is a directory");
        assertThat(failure(inFolder("./lost")))
                .isEqualTo("the interpreter '/no/python' of '" + folder + "/./lost' does not exist");
        assertThat(failure(inFolder("./dos"))).contains("Windows line ends", "'/bin/sh\\x0d'");
        assertThat(failure(inFolder("true", "x".repeat(200_000)))).contains("too long", "'/usr/bin/true'");
        assertThat(failure(inFolder("true", "a\0b"))).contains("NUL");
        assertThat(failure(inFolder())).isEqualTo("the command is empty");
    }

    @Test
    void aMissingDirectoryIsNamed() {
        assertThat(failure(node.command("true").setDirectory(utf8("/no/such"))))
                .isEqualTo("the directory '/no/such' does not exist");
    }

    @Test
    void aForbiddenDirectoryIsNamedAndDoesNotFallBack() throws IOException {
        Path closed = Files.createDirectory(folder.resolve("closed"));
        Files.setPosixFilePermissions(closed, PosixFilePermissions.fromString("rw-------"));
        assumeFalse(Files.isExecutable(closed), "root may enter any directory");

        assertThat(failure(node.command("true")
                        .setDirectory(utf8(closed.toString()))
                        .setFallback(fallback())))
                .isEqualTo("cannot enter the directory '" + closed + "': permission denied");
    }

    @Test
    void theFallbackIsUsedOnlyWhenTheDirectoryIsMissing() throws IOException {
        String line = "echo $PWD $(pwd -P) $WHOSE";
        Path fresh = folder.resolve("work/1");

        assertThat(output(node.shell(line).setFallback(fallback()))).isEqualTo(home + " " + home.toRealPath() + "\n");
        assertThat(fresh).doesNotExist();
        for (String directory : List.of("", "/no/such")) {
            AttemptStatus end =
                    node.run(node.shell(line).setDirectory(utf8(directory)).setFallback(fallback()));
            assertThat(end.getStdoutTail().toStringUtf8()).isEqualTo(fresh + " " + fresh.toRealPath() + " node\n");
            assertThat(end.getNote()).isEqualTo("fell back");
        }
        assertThat(mode(fresh)).isEqualTo("rwx------");
    }

    @Test
    void aFallbackThatIsRefusedMakesAMissingDirectoryUnsuitable() {
        var refused = fallback().setRefusal("no such folder here");

        Exit exit = node.run(node.command("true").setDirectory(utf8("/no/such")).setFallback(refused))
                .getExit();

        assertThat(exit)
                .returns(Exit.Kind.NOT_STARTED, Exit::getKind)
                .returns(true, Exit::getLacksDirectory)
                .returns("no such folder here", Exit::getDetail);
        assertThat(folder.resolve("work/1")).doesNotExist();
        assertThat(output(node.shell("echo ran").setFallback(refused))).isEqualTo("ran\n");
    }

    @Test
    void aLogThatCannotBeCreatedIsTheNodesFault() throws IOException {
        Path log = file("file", "", "rw-------").resolve("1.err");

        Exit exit =
                node.run(inFolder("touch", "ran").setStderrPath(log.toString())).getExit();

        assertThat(exit.getKind()).isEqualTo(Exit.Kind.NOT_STARTED);
        assertThat(exit.getDetail()).isEqualTo("cannot create the log '" + log + "': not a directory");
        assertThat(folder.resolve("ran")).doesNotExist();
    }

    @Test
    void aRepeatedLaunchRepeatsTheStatusAndStartsNothing() {
        ProcessSpec.Builder spec = node.shell("echo ran >> count").setDirectory(utf8(folder.toString()));
        node.launch(spec);
        AttemptStatus end = node.run(spec);
        node.sync();
        int reports = node.reportsOf(spec.getId()).size();

        node.launch(spec);
        node.sync();

        assertThat(node.reportsOf(spec.getId())).hasSize(reports + 1).endsWith(end);
        assertThat(folder.resolve("count")).hasContent("ran");
    }

    @Test
    void manyShortJobsFromManyThreadsEachGetTheirOwnExitCode() {
        List<AttemptId> ids = IntStream.range(0, 1000)
                .parallel()
                .mapToObj(job -> node.launch(node.shell("exit " + job % 256)))
                .toList();

        for (int job = 0; job < ids.size(); job++) {
            Exit exit = node.awaitEnd(ids.get(job)).getExit();
            assertThat(exit.getKind()).isEqualTo(Exit.Kind.EXITED);
            assertThat(exit.getCode()).isEqualTo(job % 256);
        }
    }

    @Test
    void manyLargeLaunchesInARowFitTheHeap() {
        List<ByteString> large = Collections.nCopies(10, utf8("V=" + "x".repeat(100_000)));
        List<ByteString> many = Collections.nCopies(150_000, utf8("V=x"));

        List<AttemptId> ids = IntStream.range(0, 100)
                .mapToObj(job -> job % 10 == 0 ? many : large)
                .map(variables -> node.launch(node.command("true")
                        .addAllEnvironment(variables)
                        .setFallback(fallback().addAllEnvironment(variables))))
                .toList();

        assertThat(ids)
                .allSatisfy(
                        id -> assertThat(node.awaitEnd(id).getExit().getKind()).isEqualTo(Exit.Kind.EXITED));
    }

    private Fallback.Builder fallback() {
        return Fallback.newBuilder()
                .setDirectory(utf8(folder + "/work/1"))
                .addEnvironment(utf8("WHOSE=node"))
                .setNote("fell back");
    }

    private ProcessSpec.Builder inFolder(String... argv) {
        return node.command(argv).setDirectory(utf8(folder.toString()));
    }

    private Path file(String name, String content, String mode) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.setPosixFilePermissions(Files.writeString(file, content), PosixFilePermissions.fromString(mode));
    }

    private static String mode(Path path) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
    }

    private static String output(ProcessSpec.Builder spec) {
        AttemptStatus end = node.run(spec);
        assertThat(end.getExit().getKind()).as("%s", end).isEqualTo(Exit.Kind.EXITED);
        return end.getStdoutTail().toStringUtf8();
    }

    private static String failure(ProcessSpec.Builder spec) {
        Exit exit = node.run(spec).getExit();
        assertThat(exit.getKind()).isEqualTo(Exit.Kind.START_FAILED);
        return exit.getDetail();
    }
}
