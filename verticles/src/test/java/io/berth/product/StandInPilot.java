package io.berth.product;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.batch.BatchState;
import io.berth.batch.PilotLauncher;
import io.berth.batch.PilotLaunchers;
import io.berth.config.Home;
import io.berth.config.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A pool whose Java is a script that shows what it was given and waits, so that a launcher can be tried alone. */
record StandInPilot(Path directory) {
    static final byte[] TICKET = "a secret's \0 %s \\n \u00e9\n".getBytes(UTF_8);

    /** @param fields of the pool, beside its name and Java */
    PilotLauncher launcher(String fields, Map<String, String> variables) throws IOException {
        Path java = Files.writeString(directory.resolve("java"), """
                #!/bin/bash
                while [[ $1 != -jar ]]; do shift; done
                trap 'echo "heard TERM"; exit' TERM
                cp "$5" '%1$s/ticket'
                echo "$(cat "$2") $3 $4 $(stat -c %%a "$5" "${5%%/*}" | xargs) ${SITE-} ${BERTH_TOKEN-}" >'%1$s/seen'
                while [[ -d '%1$s' ]]; do sleep 0.1 & wait; done
                """.formatted(directory));
        Files.setPosixFilePermissions(java, PosixFilePermissions.fromString("rwxr-xr-x"));
        Path home = Files.createDirectories(directory.resolve("it's a home"));
        Files.writeString(
                home.resolve("config.yaml"), "pools:\n  - {name: test, java: " + java + ", " + fields + "}\n");
        Map<String, String> environment = new HashMap<>(variables);
        environment.put("PATH", System.getenv("PATH"));
        environment.put("BERTH_TOKEN", "the daemon's");
        return PilotLaunchers.of(
                Settings.load(Home.at(home), Optional.empty(), Map.of())
                        .settings()
                        .pools()
                        .get(0),
                home.resolve("pool"),
                Files.writeString(directory.resolve("berth.jar"), "the-jar"),
                environment);
    }

    /** Waits for a pilot to start, and returns its jar's content, its command, the modes of its ticket and $SITE. */
    String awaitStart() throws IOException {
        String seen = new Machine(directory).awaitFile("seen");
        assertThat(directory.resolve("ticket")).hasBinaryContent(TICKET);
        Files.delete(directory.resolve("seen"));
        return seen;
    }

    static void awaitState(PilotLauncher launcher, PilotLauncher.Handle pilot, BatchState state) {
        Machine.eventually(() -> launcher.look(List.of(pilot)).get(pilot.name()).state() == state);
    }
}
