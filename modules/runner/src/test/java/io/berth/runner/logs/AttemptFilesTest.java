package io.berth.runner.logs;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.berth.api.Ids;
import io.berth.api.records.AttemptId;
import io.berth.api.records.AttemptStatus;
import io.berth.api.v1.LogStream;
import io.berth.runner.wire.AttemptFile;
import io.berth.runner.wire.Fallback;
import io.berth.runner.wire.ProcessSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AttemptFilesTest {
    @TempDir
    Path directory;

    @Test
    void filesLieInAPrivateFolderThatTheSpecNamesUntilTheAttemptEnds() throws IOException {
        LogFiles logs = new LogFiles(directory.resolve("logs"));
        AttemptId id = Ids.attempt(7, 0, 1);
        Path folder = directory.resolve("logs/0/7.0.1.files");
        ByteString start = ByteString.copyFromUtf8("START=" + AttemptFiles.DIRECTORY);
        ProcessSpec given = ProcessSpec.newBuilder()
                .setStdoutPath(logs.path(id, LogStream.STDOUT).toString())
                .addFiles(AttemptFile.newBuilder().setPath("bin/tool").setContent(ByteString.copyFromUtf8("text")))
                .addArgv(ByteString.copyFromUtf8(AttemptFiles.FOLDER + "/bin/tool"))
                .setDirectory(ByteString.copyFromUtf8("/work"))
                .addEnvironment(start)
                .addEnvironment(ByteString.copyFromUtf8("PATH=/bin"))
                .setFallback(Fallback.newBuilder()
                        .setDirectory(ByteString.copyFromUtf8("/fresh"))
                        .addEnvironment(start))
                .build();

        ProcessSpec spec = AttemptFiles.write(given);

        assertThat(Path.of(spec.getArgv(0).toStringUtf8())).hasContent("text").isExecutable();
        assertThat(Files.getPosixFilePermissions(folder)).isEqualTo(PosixFilePermissions.fromString("rwx------"));
        assertThat(spec.getEnvironmentList())
                .map(ByteString::toStringUtf8)
                .containsExactly("START=/work", "PATH=" + folder + "/bin:/bin");
        assertThat(spec.getFallback().getEnvironment(0).toStringUtf8()).isEqualTo("START=/fresh");

        Path results = Files.createDirectory(directory.resolve("results"));
        Path kept = Files.createFile(results.resolve("kept"));
        Files.createSymbolicLink(folder.resolve("link"), results);
        logs.onEnded(AttemptStatus.newBuilder().setId(id));

        assertThat(folder).doesNotExist();
        assertThat(kept).exists();
    }
}
