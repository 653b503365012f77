package io.berth.main.doctor;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Security;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Whether this Java has all that a node needs. One that is too old never gets this far. */
final class JavaCheck {
    private static final List<String> MODULES = List.of(
            "java.logging", "java.management", "java.naming", "java.sql", "java.xml", "jdk.net", "jdk.unsupported");

    private JavaCheck() {}

    static List<Finding> run(Situation situation) {
        String java = "Java " + System.getProperty("java.version") + " in " + System.getProperty("java.home");
        List<String> missing = Stream.concat(
                        MODULES.stream()
                                .filter(name ->
                                        ModuleLayer.boot().findModule(name).isEmpty()),
                        Stream.of("jdk.crypto.ec").filter(name -> Security.getProviders("KeyPairGenerator.EC") == null))
                .toList();
        List<Finding> findings = new ArrayList<>();
        findings.add(
                missing.isEmpty()
                        ? Finding.ok(java + ".")
                        : Finding.failed(
                                java + " lacks " + String.join(", ", missing) + ".",
                                "Install a whole runtime, as with `sudo apt install openjdk-17-jre-headless`, and point JAVA_HOME at it."));
        // A Java whose files were replaced under it may be unable to start a process.
        removedProgram(situation)
                .ifPresent(program -> findings.add(Finding.warning(
                        "The node runs a Java that has since been replaced or removed: " + program + ".",
                        "Restart it, which leaves jobs running: " + situation.restartCommand() + ".")));
        return findings;
    }

    private static Optional<String> removedProgram(Situation situation) {
        return situation
                .endpoint()
                .flatMap(endpoint -> ProcessHandle.of(endpoint.pid()))
                .filter(process -> situation.owner() == Situation.Owner.CALLER)
                .flatMap(process -> process.info().command())
                .filter(program -> Files.notExists(Path.of(program)));
    }
}
