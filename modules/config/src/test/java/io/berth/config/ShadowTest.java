package io.berth.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShadowTest {
    @TempDir
    Path directory;

    @Test
    void kindAloneIsEnough() throws IOException {
        Shadow shadow = load("shadow: slurm").orElseThrow();

        assertThat(shadow.kind()).isEqualTo(BatchKind.SLURM);
        assertThat(shadow.node()).isNotEmpty().doesNotContain(".");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-l select=1:ncpus=1", "-lnodes=2", "-l mem=1gb,nodes=1", "--nodelist=other", "-w other"})
    void directiveThatWouldBookOtherCoresIsRefused(String directive) {
        assertThatThrownBy(() -> load("shadow: {kind: pbs, directives: ['" + directive + "']}"))
                .hasMessageContaining("a placeholder's node and cores are its job's");
    }

    private Optional<Shadow> load(String text) throws IOException {
        Home home = Home.at(directory);
        Files.writeString(home.configFile(), text);
        return Settings.load(home, Optional.empty(), Map.of()).settings().shadow();
    }
}
