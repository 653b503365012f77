package io.berth.runner;

import static io.berth.runner.StandInDaemon.await;
import static io.berth.runner.StandInDaemon.utf8;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.records.AttemptId;
import io.berth.api.records.AttemptStatus;
import io.berth.api.records.Exit;
import io.berth.api.v1.LogStream;
import io.berth.runner.wire.Output;
import io.berth.runner.wire.ProcessSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutputTest extends SharedSupervisor {

    @TempDir
    Path folder;

    @Test
    void bothStreamsGoToTheFileInNewFoldersAndReadAsStdout() throws IOException {
        Path file = folder.resolve("runs/a/train.log");
        Path ordinaryFolder = Files.createDirectory(folder.resolve("ordinary"));
        Path ordinaryFile = Files.createFile(folder.resolve("ordinary.log"));

        AttemptStatus status = node.run(writing("echo out; echo err >&2; echo more", file));

        assertThat(file).hasContent("out\nerr\nmore\n");
        assertThat(node.stdout(status.getId())).isEqualTo("out\nerr\nmore\n");
        assertThat(status.getStdoutTail().toStringUtf8()).isEqualTo("out\nerr\nmore\n");
        assertThat(status.getStderrTail()).isEmpty();
        assertThat(Files.getPosixFilePermissions(file)).isEqualTo(Files.getPosixFilePermissions(ordinaryFile));
        assertThat(Files.getPosixFilePermissions(file.getParent()))
                .isEqualTo(Files.getPosixFilePermissions(ordinaryFolder));
    }

    @Test
    void theFirstAttemptReplacesTheFileAndEachLaterOneSetsItAside() throws IOException {
        Path file = Files.writeString(folder.resolve("log"), "from another job\n");
        Files.writeString(folder.resolve("log.attempt-1"), "from another job\n");
        AttemptId first = node.run(writing("echo one", file)).getId();

        // The second attempt never started.
        AttemptId third = node.run(again(first, 3, "echo three", file)).getId();
        AttemptId fourth = node.run(again(first, 4, "echo four", file)).getId();

        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("log", "log.attempt-1", "log.attempt-3");
        assertThat(folder.resolve("log.attempt-1")).hasContent("one");
        assertThat(node.stdout(first)).isEqualTo("one\n");
        assertThat(node.stdout(third)).isEqualTo("three\n");
        assertThat(node.stdout(fourth)).isEqualTo("four\n");
        assertThat(file).hasContent("four");
    }

    @Test
    void aReaderSeesOnlyItsOwnAttemptWhileTheFileIsRenamed() throws IOException {
        Path file = folder.resolve("log");
        AttemptId id = node.run(writing("echo 1", file)).getId();
        for (int number = 2; number <= 100; number++) {
            AttemptId next = node.launch(again(id, number, "echo " + number, file));
            Set<String> seen = new HashSet<>();
            do {
                seen.add(node.stdout(id));
            } while (!node.hasEnded(next));

            assertThat(seen).containsExactly((number - 1) + "\n");
            id = next;
        }
    }

    @Test
    void expiryRemovesTheLinkAndNeitherDeletesNorDatesTheUsersFile() throws IOException {
        Path file = folder.resolve("log");
        AttemptId id = node.run(writing("echo kept", file)).getId();
        FileTime written = FileTime.fromMillis(1_000_000);
        Files.setLastModifiedTime(file, written);

        node.logs.markEnded(id, Instant.now());
        node.logs.expire(Instant.now().minusSeconds(3600), Set.of());
        assertThat(node.logs.exists(id)).isTrue();
        node.logs.expire(Instant.now().plusSeconds(3600), Set.of());

        assertThat(Files.exists(node.logs.path(id, LogStream.STDOUT), LinkOption.NOFOLLOW_LINKS))
                .isFalse();
        assertThat(file).hasContent("kept");
        assertThat(Files.getLastModifiedTime(file)).isEqualTo(written);
    }

    @Test
    void logsThatAreBothLinksExpireByTheAttemptsEndAndNotItsStart() throws IOException {
        AttemptId id = node.run(writing("true", folder.resolve("out"))
                        .setErrorOutput(Output.newBuilder().setPath(utf8(folder + "/err"))))
                .getId();
        Instant end = Instant.now().plus(Duration.ofDays(40));

        node.logs.markEnded(id, end);
        node.logs.expire(end.minusSeconds(3600), Set.of());

        assertThat(node.logs.exists(id)).isTrue();
    }

    @Test
    void aFileThatCannotBeCreatedIsTheJobsFault() throws IOException {
        Path below = Files.createFile(folder.resolve("plain")).resolve("log");

        assertThat(node.run(writing("true", below)).getExit())
                .returns(Exit.Kind.START_FAILED, Exit::getKind)
                .returns("cannot create the output '" + below + "': not a directory", Exit::getDetail);
        assertThat(node.run(writing("true", Path.of("/dev/stdout"))).getExit().getDetail())
                .contains("names a descriptor");
    }

    @Test
    void aPipeIsWrittenIfItHasAReaderAndIsNeverReadOrRenamed() throws IOException {
        Path pipe = folder.resolve("pipe");
        node.run(node.command("mkfifo", pipe.toString()));

        AttemptStatus unread = node.run(writing("true", pipe));
        assertThat(unread.getExit().getDetail()).endsWith("nothing is reading from it");

        AttemptId reader = node.launch(node.shell("exec 3<>" + pipe + "; echo open; head -c 200000 <&3 | wc -c"));
        await().until(() -> node.stdout(reader).equals("open\n"));
        AttemptStatus written = node.run(again(unread.getId(), 2, "head -c 200000 /dev/zero", pipe));

        assertThat(written.getExit().getCode()).isZero();
        assertThat(node.stdout(written.getId())).isEmpty();
        assertThat(node.awaitEnd(reader).getStdoutTail().toStringUtf8()).isEqualTo("open\n200000\n");
        assertThat(folder.toFile().list()).containsExactly("pipe");
    }

    @Test
    void aFileThatBecomesAPipeReadsAsRemoved() throws IOException {
        Path file = folder.resolve("log");

        AttemptId id =
                node.run(writing("rm " + file + "; mkfifo " + file, file)).getId();

        assertThat(node.stdout(id)).isEmpty();
        assertThat(node.logs.exists(id)).isFalse();
    }

    private static ProcessSpec.Builder writing(String line, Path file) {
        return node.shell(line)
                .setOutput(Output.newBuilder().setPath(utf8(file.toString())).setSharedByAttempts(true));
    }

    private static ProcessSpec.Builder again(AttemptId earlier, int number, String line, Path file) {
        AttemptId id = earlier.toBuilder().setNumber(number).build();
        return writing(line, file)
                .setId(id)
                .setStdoutPath(node.logs.path(id, LogStream.STDOUT).toString())
                .setStderrPath(node.logs.path(id, LogStream.STDERR).toString());
    }
}
