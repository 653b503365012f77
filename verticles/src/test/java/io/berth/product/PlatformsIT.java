package io.berth.product;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** What can be told on Linux about the jar and the launcher elsewhere. */
@EnabledIfSystemProperty(
        named = "berth.test.all",
        matches = "true",
        disabledReason = "it concerns other platforms: run scripts/test --all")
class PlatformsIT {
    @Test
    void jarHasItsNativeLibrariesForEverySystemOnBothArchitectures() throws IOException {
        try (ZipFile jar =
                new ZipFile(Machine.CHECKOUT.resolve("target/berth/berth.jar").toFile())) {
            List<String> names = jar.stream().map(entry -> entry.getName()).toList();
            for (String architecture : List.of("x86_64", "aarch64")) {
                String jnas = architecture.replace('_', '-');
                assertThat(names)
                        .contains(
                                "com/sun/jna/linux-" + jnas + "/libjnidispatch.so",
                                "com/sun/jna/darwin-" + jnas + "/libjnidispatch.jnilib",
                                "com/sun/jna/win32-" + jnas + "/jnidispatch.dll",
                                "org/sqlite/native/Linux/" + architecture + "/libsqlitejdbc.so",
                                "org/sqlite/native/Mac/" + architecture + "/libsqlitejdbc.dylib",
                                "org/sqlite/native/Windows/" + architecture + "/sqlitejdbc.dll");
            }
        }
    }

    @Test
    void launcherOnMacOsGivesJavaALocaleThatItHas(@TempDir Path directory) {
        try (Machine machine = new Machine(directory)) {
            machine.write("jdk/bin/java", "#!/bin/sh\necho \"$LC_ALL\"\n")
                    .toFile()
                    .setExecutable(true);

            Run run = machine.berth(
                    Map.of(
                            "OSTYPE",
                            "darwin23",
                            "BASH_COMPAT",
                            "32",
                            "JAVA_HOME",
                            directory.resolve("jdk").toString()),
                    "nodes");

            assertThat(run.succeeds().stdout()).isEqualTo("en_US.UTF-8\n");
        }
    }
}
