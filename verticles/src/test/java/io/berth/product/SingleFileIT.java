package io.berth.product;

import static io.berth.product.Machine.gate;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The file {@code berth}, in a folder with an awkward name and behind a link. */
@Lengthy
class SingleFileIT {
    /** Inside a job it makes no archives, which only one test has the time for. */
    private static final String IN_A_JOB = "export BERTH_JOB_ID=1; ";

    private Machine machine;

    @BeforeEach
    void install(@TempDir Path directory) throws IOException {
        machine = new Machine(directory).configure("gpus: 0");
        shell("mkdir 'my tööls' && cp '" + Release.file("berth") + "' 'my tööls' && ln -s 'my tööls/berth' berth")
                .succeeds();
    }

    @AfterEach
    void stop() {
        machine.close();
    }

    @Test
    void runsAJobAndMayBeOverwrittenWhileAnotherRuns() throws IOException {
        assertThat(shell(IN_A_JOB + "./berth run sh -c 'echo hello; env | grep -ci ^_berth; exit 3'")
                        .exits(3)
                        .stdout())
                .isEqualTo("hello\n0\n");
        String id = machine.submit("--retries", "0", "echo >begun; " + gate("go") + "; exit 7");
        machine.awaitFile("begun");

        shell("cp berth next && echo >berth").succeeds();
        machine.berth("run", "--require", "ad.name.matches('^test')", "true").succeeds();
        shell(IN_A_JOB + "cp next berth && ./berth stop --now && ./berth start --detach")
                .succeeds();

        machine.open("go");
        assertThat(machine.awaitEnd(id).getInteger("exit_code")).isEqualTo(7);
    }

    @Test
    void laterCommandsStartFromAPrivateCacheThatKeepsThreeReleases() throws IOException {
        shell("mkdir -p cache/berth/program.{1,2,3,4} && touch -d yesterday cache/berth/program.{1,2}")
                .succeeds();

        // The pipe ends with the command, although what it has set off goes on.
        shell("./berth --version 7>&1 | cat; ! ls -d cache/berth/archives.*").succeeds();
        await().atMost(Duration.ofMinutes(5))
                .pollInterval(Duration.ofMillis(500))
                .until(() -> shell("ls -d cache/berth/archives.*").exitCode() == 0);

        assertThat(shell("JAVA_TOOL_OPTIONS=-Xlog:class+load ./berth submit --help")
                        .succeeds()
                        .stdout())
                .contains("io.berth.cli.CommandMain source: shared objects file");
        assertThat(shell("cd cache/berth && ls -d program.? && stat -c %a program.*-* archives.*")
                        .succeeds()
                        .stdout())
                .isEqualTo("program.3\nprogram.4\n700\n700\n");
    }

    @Test
    void runsWithNoCacheAndLeavesALinkInItsPlaceAlone() {
        machine.write("cache/elsewhere/.keep", "");

        assertThat(shell(IN_A_JOB + "ln -s elsewhere cache/berth && ./berth run echo hello")
                        .succeeds()
                        .stdout())
                .isEqualTo("hello\n");
        assertThat(machine.directory.resolve("cache/elsewhere").toFile().list()).containsExactly(".keep");
    }

    @Test
    void fileThatWasCutShortIsNotCached() {
        shell("head -c -1000 berth >short && chmod +x short && ./short start").isRefused("corrupt");

        assertThat(machine.directory.resolve("cache/berth")).isEmptyDirectory();
    }

    @Test
    void missingOrOldJavaIsNamed() throws IOException {
        shell("mkdir bin && ln -s \"$(command -v bash)\" bin && PATH=$PWD/bin JAVA_HOME= ./berth jobs")
                .isRefused("Java 17 or later", "none in JAVA_HOME or on the PATH", "apt-get install");

        for (Map.Entry<String, Integer> old :
                Map.of("1.8.0_392-b08", 8, "11.0.21+9", 11).entrySet()) {
            machine.write("bin/java", "#!/bin/sh\necho 'openjdk full version \"" + old.getKey() + "\"' >&2\n");
            shell("chmod +x bin/java && PATH=$PWD/bin JAVA_HOME= ./berth jobs")
                    .isRefused("bin/java is version " + old.getValue() + ".");
        }
    }

    @Test
    void holdsItsLicenceAndTheNoticesOfEveryKindOfLibrary() throws IOException {
        String notices = Files.readString(Release.file("NOTICES"));

        assertThat(notices)
                .contains(
                        "com.hazelcast:hazelcast", "Agrona project", "The ANTLR Project", "preact", "Open Font License")
                .doesNotContain("io.berth:", "org.assertj:assertj-core 3");
        assertThat(shell("sed '/^MIT License$/q' berth | tail -n 3").succeeds().stdout())
                .isEqualTo("exit\n\nMIT License\n");
        shell("grep -aq 'The ANTLR Project' berth").succeeds();
        shell("cd '" + Release.file("berth").getParent() + "' && sha256sum --check --quiet SHA256SUMS")
                .succeeds();
    }

    private Run shell(String line) {
        return machine.shell("export XDG_CACHE_HOME=$PWD/cache; " + line);
    }
}
