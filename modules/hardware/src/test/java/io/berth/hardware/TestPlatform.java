package io.berth.hardware;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** A machine in a directory, with scripts for tools. */
record TestPlatform(Path root) {
    Platform as(String os) {
        return as(os, Duration.ofSeconds(60));
    }

    Platform as(String os, Duration timeLimit) {
        return new Platform(os, root, Map.of("PATH", root.resolve("bin").toString()), timeLimit);
    }

    Path file(String name, String content) throws IOException {
        Path file = root.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, content);
    }

    void pciDevice(String address, String deviceClass, String vendorId) throws IOException {
        file("sys/bus/pci/devices/" + address + "/class", deviceClass + "\n");
        file("sys/bus/pci/devices/" + address + "/vendor", vendorId + "\n");
    }

    /** It runs in the root, and adds its arguments to the file {@code calls} there. */
    void tool(String name, String script) throws IOException {
        Path tool =
                file("bin/" + name, "#!/bin/sh\ncd \"$(dirname \"$0\")/..\"\necho \"$*\" >>calls\n" + script + "\n");
        assertThat(tool.toFile().setExecutable(true)).isTrue();
    }

    /** Answers each line of arguments with the output that follows it, and refuses any other. */
    void toolThatAnswers(String name, String... argumentsAndOutputs) throws IOException {
        StringBuilder script = new StringBuilder("case \"$*\" in\n");
        for (int i = 0; i < argumentsAndOutputs.length; i += 2) {
            file(name + i, argumentsAndOutputs[i + 1]);
            script.append("'%s') cat %s%d ;;\n".formatted(argumentsAndOutputs[i], name, i));
        }
        tool(name, script + "*) echo \"invalid arguments: $*\"; exit 2 ;;\nesac");
    }

    List<String> calls() throws IOException {
        return Files.readAllLines(root.resolve("calls"));
    }
}
