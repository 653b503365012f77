package io.berth.product;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The trimmed runtime has all that Berth uses, with no other Java in reach. */
@Lengthy
class TarballIT {
    @Test
    void servesTlsAndTheDashboardAndRunsAJobWithNoJavaOnThePath(@TempDir Path directory) throws IOException {
        try (Machine machine = new Machine(directory).configure("gpus: 0", "tls: {enabled: true}")) {
            machine.shell("mkdir 'my opt' bin && tar -C 'my opt' -xf '" + Release.file("*.tar.gz") + "'"
                            + " && ln -s \"$PWD\"/'my opt'/berth-*/bin/berth bin"
                            + " && for tool in bash env readlink; do ln -s \"$(command -v $tool)\" bin; done")
                    .succeeds();

            assertThat(berth(machine, "run", "--require", "ad.cpu_cores > 0", "echo \"$PATH $JAVA_HOME\""))
                    .isEqualTo(directory + "/bin /no/java\n");
            assertThat(ProcessHandle.of(machine.endpoint().pid())
                            .flatMap(node -> node.info().command()))
                    .hasValueSatisfying(java -> assertThat(java).endsWith("/runtime/bin/java"));
            assertThat(new JsonObject(berth(machine, "hardware", "--json"))
                            .getJsonObject("ad")
                            .getInteger("total_memory_mb"))
                    .isPositive();
            assertThat(machine.shell("curl --silent --fail --noproxy '*' --insecure https://127.0.0.1:"
                                    + machine.endpoint().httpPort() + "/{,metrics}")
                            .succeeds()
                            .stdout())
                    .contains("app.js", "berth_");
        }
    }

    private static String berth(Machine machine, String... arguments) {
        Path bin = machine.directory.resolve("bin");
        List<String> command =
                Stream.concat(Stream.of(bin + "/berth"), Stream.of(arguments)).toList();
        // Inside a job it makes no archives.
        return machine.spawn(Map.of("PATH", bin.toString(), "JAVA_HOME", "/no/java", "BERTH_JOB_ID", "1"), command)
                .succeeds()
                .stdout();
    }
}
