package io.berth;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.Architectures.LayeredArchitecture;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The layout that docs/architecture.md describes. */
class LayoutTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.berth");

    @Test
    void importsPointDownOnly() {
        LayeredArchitecture layout = layeredArchitecture().consideringOnlyDependenciesInLayers();
        for (String place : List.of(
                "main",
                "verticles",
                "cli",
                "service",
                "store",
                "cluster",
                "runner",
                "hardware",
                "batch",
                "scheduling",
                "api",
                "config",
                "testing")) {
            layout = layout.layer(place).definedBy("io.berth." + place + "..");
        }
        layout.whereLayer("main")
                .mayNotBeAccessedByAnyLayer()
                .whereLayer("verticles")
                .mayOnlyBeAccessedByLayers("main")
                .whereLayer("cli")
                .mayOnlyBeAccessedByLayers("main", "verticles")
                .whereLayer("cli")
                .mayOnlyAccessLayers("batch", "api", "config")
                .whereLayer("batch")
                .mayOnlyAccessLayers("api", "config")
                .whereLayer("service")
                .mayOnlyAccessLayers("store", "cluster", "batch", "scheduling", "api", "config")
                .whereLayer("store")
                .mayOnlyAccessLayers("api", "config")
                .whereLayer("cluster")
                .mayOnlyAccessLayers("api", "config")
                .whereLayer("runner")
                .mayOnlyAccessLayers("api", "config")
                .whereLayer("hardware")
                .mayOnlyAccessLayers("api", "config")
                .whereLayer("scheduling")
                .mayOnlyAccessLayers("api", "config")
                .whereLayer("api")
                .mayNotAccessAnyLayer()
                .whereLayer("config")
                .mayNotAccessAnyLayer()
                .whereLayer("testing")
                .mayNotBeAccessedByAnyLayer()
                .ensureAllClassesAreContainedInArchitecture()
                .check(CLASSES);
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("io.berth.(**)").should().beFreeOfCycles().check(CLASSES);
    }

    @Test
    void verticlesReachEachOtherOnlyOverTheBus() {
        slices().matching("io.berth.verticles.(*)..")
                .should()
                .notDependOnEachOther()
                .check(CLASSES);
    }

    @Test
    void coreHasNoThreadsIoOrClock() {
        noClasses()
                .that()
                .resideInAPackage("io.berth.scheduling..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "io.vertx..",
                        "com.hazelcast..",
                        "java.sql..",
                        "java.nio.file..",
                        "java.net..",
                        "java.util.concurrent..")
                .orShould()
                .dependOnClassesThat()
                .belongToAnyOf(Thread.class, Clock.class)
                .orShould()
                .callMethod(System.class, "currentTimeMillis")
                .orShould()
                .callMethod(System.class, "nanoTime")
                .orShould()
                .callMethod(Instant.class, "now")
                .check(CLASSES);
    }

    @Test
    void commandLineLoadsNeitherVertxNorHazelcast() {
        noClasses()
                .that()
                .resideInAnyPackage("io.berth.cli..", "io.berth.api..", "io.berth.config..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.vertx..", "com.hazelcast..", "io.netty..")
                .check(CLASSES);
    }

    @Test
    void nothingUsesJavaSerialization() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(ObjectInputStream.class, ObjectOutputStream.class)
                .check(CLASSES);
    }
}
