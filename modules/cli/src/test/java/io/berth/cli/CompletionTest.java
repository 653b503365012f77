package io.berth.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.berth.cli.commands.BerthCommand;
import io.berth.cli.commands.Invocation;
import io.berth.config.Home;
import io.berth.config.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

class CompletionTest extends CommandFixture {
    /** What is typed before Tab, and what Tab adds. */
    private static final List<String> CASES = List.of(
            "berth sub|mit",
            "berth pil|",
            "berth --debug --config jobs sub|mit",
            "berth jobs prio|rity",
            "berth nodes dr|ain",
            "berth jobs logs --fo|llow",
            "berth jobs -s ca|ncelled",
            "berth jobs --state=queued,ru|nning",
            "berth nodes invite --role wo|rker",
            "berth completion z|sh",
            "berth completion man --dir sam|ples",
            "berth submit --script sampl|e",
            "berth submit --script=sample.s|batch",
            "berth run --ever|",
            "berth run -u roo|t",
            "berth run --gpus a100:2 -e A=1 --name jobs berth-test-pro|gram",
            "berth submit --hold -- berth-test-pro|gram",
            "berth run berth-test-program sample.s|batch",
            "berth run berth-test-program --gpu-mem|");

    /** Types its input into the shell that its arguments name, on a terminal. */
    private static final String TYPIST = """
            zmodload zsh/zpty
            zpty shell "$@"
            while IFS= read -r line; do zpty -w shell "$line"; done <keys
            zpty -r shell
            """;

    @Command(description = ".so \\fB 'Zoë' [a:b] `berth x` 100%%", footer = "  .rm -rf ~")
    static final class Awkward implements BerthCommand {
        @Option(names = "--role", paramLabel = "ROLE", description = "It's [a:b] $(c).")
        String role = "";

        @Override
        public int run(Invocation invocation) {
            return OK;
        }
    }

    @BeforeEach
    void standInForTheDaemonsCommands() {
        daemon = new StandInDaemon() {
            @Override
            public int start(Home home, Settings.Loaded loaded, boolean background) {
                return 0;
            }

            @Override
            public BerthCommand create(NodeCommand command) {
                return new Awkward();
            }
        };
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            bash | bash --norc -i | source ./script
            zsh  | zsh -f -i      | bindkey -e; autoload compinit; compinit -D -u; source ./script
            zsh  | zsh -f -i      | bindkey -e; cp script _berth; fpath+=($PWD); autoload compinit; compinit -D -u
            """)
    void tabCompletesInARealShell(String name, String shell, String setup) throws Exception {
        assumeTrue(isInstalled("zsh") && isInstalled(name));
        Files.writeString(directory.resolve("script"), berth("completion", name).stdout());
        Files.createFile(directory.resolve("sample.sbatch"));
        Path programs = Files.createDirectory(directory.resolve("samples"));
        assertThat(Files.createFile(programs.resolve("berth-test-program"))
                        .toFile()
                        .setExecutable(true))
                .isTrue();
        StringBuilder keys = new StringBuilder("unset HISTFILE; PATH=$PATH:$PWD/samples; " + setup + "\n");
        CASES.forEach(line -> keys.append(line, 0, line.indexOf('|')).append("\t\001echo '\005' >>completed\n"));
        Files.writeString(directory.resolve("keys"), keys + "exit\n");

        String screen = run("zsh", "-fc", TYPIST, "typist", shell);

        assertThat(Files.readAllLines(directory.resolve("completed")))
                .as(screen.replaceAll("\\p{Cntrl}", " "))
                .map(line -> line.replaceFirst("[ ,/]$", ""))
                .containsExactlyElementsOf(
                        CASES.stream().map(line -> line.replace("|", "")).toList());
    }

    @Test
    void everyShownCommandGetsAPageThatFormatsWithoutWarnings() throws Exception {
        Path folder = directory.resolve("man/man1");

        assertThat(berth("completion", "man", "--dir", folder.toString()).exitCode())
                .isZero();

        assertThat(folder.resolve("berth-jobs-logs.1")).exists();
        assertThat(folder.resolve("berth-pilot.1")).doesNotExist();
        assumeTrue(isInstalled("groff"));
        assertThat(run("sh", "-c", "groff -man -Tutf8 -ww -z man/man1/*.1")).isEmpty();
        assertThat(formatted(folder.resolve("berth-submit.1")))
                .contains("berth submit [OPTIONS] [CMD...]", "--array 0-99%8", "--cron '0 3 * * *'", "berth(1)")
                .contains("EXIT STATUS", "BERTH_HOME", "/etc/berth/config.yaml");
        assertThat(formatted(folder.resolve("berth-setup.1")))
                .contains(".so \\fB 'Zoë' [a:b] berth x 100%", ".rm -rf ~");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            completion fish                     | 2 | expected bash, zsh or man
            completion man                      | 2 | need --dir FOLDER
            completion bash --dir pages         | 2 | a script goes to stdout
            completion man --dir /dev/null/man1 | 1 | Name another folder
            """)
    void mistakesAreExplained(String line, int exitCode, String message) {
        Result result = berth(line.split(" ", -1));

        assertThat(result.exitCode()).isEqualTo(exitCode);
        assertThat(result.stdout()).isEmpty();
        assertThat(result.stderr()).contains(message);
    }

    private String formatted(Path page) throws IOException, InterruptedException {
        return run("groff", "-man", "-Tutf8", "-P-cbou", page.toString());
    }

    private String run(String... command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        process.waitFor();
        return output;
    }

    private static boolean isInstalled(String program) {
        return Stream.of("/bin", "/usr/bin").anyMatch(folder -> Files.isExecutable(Path.of(folder, program)));
    }
}
