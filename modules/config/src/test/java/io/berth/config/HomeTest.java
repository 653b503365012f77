package io.berth.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HomeTest {
    @TempDir
    Path root;

    @Test
    void systemNodeIsUsedOnlyByThoseWithNoHomeOfTheirOwn() throws IOException {
        Home system = Home.system(Files.createDirectory(root.resolve("etc")), root.resolve("var"));
        Map<String, String> env = Map.of("HOME", root.toString(), "BERTH_HOME", "");
        Home personal = Home.locate(env, system);
        assertThat(personal.directory()).isEqualTo(root.resolve(".berth"));

        Files.createFile(system.configFile());
        assertThat(Home.locate(env, system).isSystem()).isTrue();
        assertThat(Home.locate(env, system).database()).isEqualTo(root.resolve("var/berth.db"));
        assertThat(Home.locate(Map.of("BERTH_HOME", "named"), system).directory())
                .isEqualTo(Path.of("named").toAbsolutePath());
        assertThat(Home.locate(Map.of("BERTH_HOME", root + "/var/"), system).configFile())
                .isEqualTo(system.configFile());

        personal.create();
        Files.createFile(personal.configFile());
        assertThat(Home.locate(env, system).isSystem()).isFalse();
    }

    @Test
    void homeOfANewerFormatIsRefusedBeforeAnythingIsWritten() throws IOException {
        Files.writeString(root.resolve("format"), "2\n");

        assertThatThrownBy(() -> NodeLock.acquire(Home.at(root))).hasMessageContaining("has format '2'");
        assertThat(root.toFile().list()).containsExactly("format");

        Files.writeString(root.resolve("format"), "1\n");
        NodeLock.acquire(Home.at(root)).close();
    }

    @Test
    void newHomeIsPrivate() throws IOException {
        Home.at(root.resolve("a/b")).create();

        assertThat(mode(root.resolve("a/b"))).isEqualTo("rwx------");
    }

    @Test
    void homeThatCannotBeMadeNamesThePathAndTheFix() throws IOException {
        Path file = Files.createFile(root.resolve("file"));

        assertThatThrownBy(Home.at(file)::create)
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll(file + " is in the way", "Set BERTH_HOME");
    }

    @Test
    void privateFileReplacesAPublicOneAndLeavesNoDraft() throws IOException {
        Path file = Files.writeString(root.resolve("token"), "old and longer");

        PrivateFiles.writeAtomically(file, new byte[] {'n', 'e', 'w'});

        assertThat(file).hasContent("new");
        assertThat(mode(file)).isEqualTo("rw-------");
        assertThat(root.toFile().list()).containsExactly("token");
    }

    private static String mode(Path path) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
    }
}
