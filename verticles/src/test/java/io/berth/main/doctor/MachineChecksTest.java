package io.berth.main.doctor;

import static io.berth.main.doctor.Finding.Level.FAILED;
import static io.berth.main.doctor.Finding.Level.OK;
import static io.berth.main.doctor.Finding.Level.SKIPPED;
import static io.berth.main.doctor.Finding.Level.WARNING;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.v1.Enforcement;
import io.berth.cluster.Invite;
import io.berth.cluster.NodeKeys;
import io.berth.config.Home;
import io.berth.config.HostPort;
import io.berth.config.Role;
import io.berth.store.DatabaseFile;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The checks that need no running node, on real files and ports. */
@EnabledOnOs(OS.LINUX)
class MachineChecksTest {
    @TempDir
    Path directory;

    private Home home;

    @BeforeEach
    void locateHome() {
        home = Home.at(directory.resolve("my home"));
    }

    @Test
    void aHomeThatIsNotThereIsFineAndIsNotMade() {
        Situation fresh = situation();

        assertThat(List.of(
                        ConfigurationCheck.run(fresh),
                        JavaCheck.run(fresh),
                        NodeCheck.run(fresh, List.of()),
                        PermissionsCheck.run(fresh),
                        CertificatesCheck.run(fresh, Instant.now())))
                .allSatisfy(findings -> assertThat(findings).map(Finding::level).containsExactly(OK));
        assertThat(directory).isEmptyDirectory();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            kill_grace: soon                         | FAILED  | kill_grace
            'ports: ['                               | FAILED  | config.yaml
            kil_grace: 5s                            | WARNING | kill_grace
            role: worker                             | FAILED  | no master_addr
            '{role: worker, master_addr: 192.0.2.1}' | FAILED  | loopback only
            '{auth: none, bind_addr: 192.0.2.1}'     | WARNING | any command
            """)
    void badSettingsAreAFinding(String yaml, Finding.Level level, String words) throws IOException {
        assertHas(ConfigurationCheck.run(configured(yaml)), level, words);
    }

    @Test
    void checksThatNeedFaultySettingsAreSkipped() throws IOException {
        assertHas(PortsCheck.run(configured("ports: 7")), SKIPPED, "settings could not be read");
    }

    @Test
    void aTakenPortNamesItsHolder() throws IOException {
        Situation situation;
        try (ServerSocket holder = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            situation = configured("ports: {gossip: 0, bus: 0, metrics: 0, grpc: " + holder.getLocalPort() + "}");

            assertHas(
                    PortsCheck.run(situation),
                    FAILED,
                    "(ports.grpc) is held by process " + ProcessHandle.current().pid());
        }
        assertHas(PortsCheck.run(situation), OK, "free");
    }

    @Test
    void tooLittleSpaceFailsAndTheKindOfDiskWarns() throws IOException {
        assertHas(DiskCheck.run(configured("min_free_disk: 900T")), FAILED, "No job can start");
        assertThat(DiskCheck.ofKind(home, "nfs4").orElseThrow().detail()).contains("locks");
        assertThat(DiskCheck.ofKind(home, "tmpfs").orElseThrow().detail()).contains("reboot");
        assertThat(DiskCheck.ofKind(home, "ext4")).isEmpty();
    }

    @Test
    void aNewerOrDamagedDatabaseFails() throws IOException {
        Situation situation = configured("");
        DatabaseFile.openOrCreate(home.database(), () -> 1, true);
        assertHas(DiskCheck.run(situation), OK, "which this release reads");

        try (RandomAccessFile file = new RandomAccessFile(home.database().toFile(), "rw")) {
            file.seek(60);
            file.writeInt(99);
            assertHas(DiskCheck.run(situation), FAILED, "has format 99");
            file.setLength(0);
            assertHas(DiskCheck.run(situation), FAILED, "damaged");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            rwxr-xr-x | token         | rw-r--r-- | FAILED  | open to other accounts
            rwx------ | token         | rw-r--r-- | WARNING | only by its folder
            rwx------ | token         | --------- | FAILED  | closed to its owner
            rwxr-xr-x | berth.db      | rw-r----- | FAILED  | open to other accounts
            rwx------ | berth.db      | r-------- | FAILED  | read-only
            rwxr-xr-x | keys/node.pem | rw-r--r-- | WARNING | only by its folder
            rwxr-xr-x | logs          | rwxr-xr-x | WARNING | open to other accounts
            rwxr-xr-x | config.yaml   | rw-rw-rw- | FAILED  | changed by anyone
            rwxrwxrwx | token         | rw------- | FAILED  | changed by other accounts
            """)
    void aWrongModeIsMendedByTheCommandThatIsGiven(
            String homeMode, String name, String mode, Finding.Level level, String words) throws Exception {
        Situation situation = configured("");
        NodeKeys.loadOrCreate(home.keys(), "a");
        Path path = home.directory().resolve(name);
        if (name.equals("logs")) {
            Files.createDirectory(path);
        } else {
            Files.writeString(path, "");
        }
        Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(mode));
        Files.setPosixFilePermissions(home.directory(), PosixFilePermissions.fromString(homeMode));

        Finding finding = assertHas(PermissionsCheck.run(situation), level, words);

        assertThat(new ProcessBuilder("sh", "-c", finding.fix().replace("`", ""))
                        .start()
                        .waitFor())
                .isZero();
        assertThat(PermissionsCheck.run(situation)).map(Finding::level).containsExactly(OK);
    }

    @Test
    void aWorkersCertificateWarnsNearItsEndAndThenNeedsAnInvite() throws IOException {
        Situation worker = invitedWorker(1);
        Instant end = NodeKeys.load(home.keys()).expiry();

        assertHas(CertificatesCheck.run(worker, end.minus(Duration.ofDays(31))), OK, "31 days left");
        assertHas(CertificatesCheck.run(worker, end.minus(Duration.ofDays(9))), WARNING, "9 days left");
        assertThat(assertHas(CertificatesCheck.run(worker, end.plusSeconds(1)), FAILED, "expired")
                        .fix())
                .contains("berth nodes invite");
        assertHas(CertificatesCheck.run(worker, Instant.now().minus(Duration.ofDays(3))), FAILED, "not valid until");
    }

    @Test
    void theSitesFilesAreReadBesideTheSettings() throws IOException {
        Situation situation =
                configured("tls: {cert_file: keys/node.pem, key_file: keys/node.pem, ca_file: absent.pem}");
        Instant end = NodeKeys.loadOrCreate(home.keys(), "a").expiry();

        List<Finding> findings = CertificatesCheck.run(situation, end.minus(Duration.ofDays(1)));

        assertThat(assertHas(findings, WARNING, "tls.cert_file").fix()).contains("berth nodes renew");
        assertHas(findings, FAILED, "absent.pem");
    }

    @Test
    void aStoppedWorkerSaysWhyItCouldNotJoin() throws IOException {
        int port;
        try (ServerSocket closed = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = closed.getLocalPort();
        }

        Finding finding =
                assertHas(ReachabilityCheck.run(invitedWorker(port), List::of), FAILED, "refuses connections");

        assertThat(finding.fix()).contains("berth start");
    }

    @Test
    void cardsOnTheBusWithNoToolWarnUnlessAVirtualMachineHasThem() throws IOException {
        pciDevice("0000:01:00.0", "0x10de", "0x030200");
        pciDevice("0000:01:00.1", "0x10de", "0x040300");
        pciDevice("0000:03:00.0", "0x1a03", "0x030000");
        Files.createSymbolicLink(
                pciDevice("0000:02:00.0", "0x1002", "0x030000").resolve("driver"), Path.of("../vfio-pci"));

        assertThat(GpusCheck.unread(directory, List.of()))
                .singleElement()
                .satisfies(
                        finding -> assertThat(finding.detail()).contains("1 nvidia card (0000:01:00.0)", "nvidia-smi"));
    }

    @Test
    void onlyASharedNodeIsWarnedOfHavingNoCgroups() {
        Enforcement watched =
                Enforcement.newBuilder().setMemory("watch").setKill("cgroup2").build();

        assertHas(List.of(CgroupsCheck.judge("On a", watched, Optional.of("Why"), true)), WARNING, "only watched");
        assertHas(List.of(CgroupsCheck.judge("On a", watched, Optional.of("Why"), false)), OK, "from a cancel. Why.");
    }

    @Test
    void aCheckThatHangsOrThrowsFailsAlone() {
        CompletableFuture<List<Finding>> never = new CompletableFuture<>();
        Supplier<List<Finding>> broken = () -> {
            throw new IllegalStateException("a bug");
        };

        assertHas(
                Doctor.run(Map.of("hangs", never::join), Duration.ofMillis(50)).getOrDefault("hangs", List.of()),
                FAILED,
                "did not end");
        never.complete(List.of(Finding.ok("fine")));
        Map<String, List<Finding>> report =
                Doctor.run(Map.of("throws", broken, "works", never::join), Duration.ofMinutes(1));

        assertHas(report.getOrDefault("throws", List.of()), FAILED, "a bug");
        assertHas(report.getOrDefault("works", List.of()), OK, "fine");
    }

    static Finding assertHas(List<Finding> findings, Finding.Level level, String words) {
        Optional<Finding> found = findings.stream()
                .filter(finding -> finding.level() == level && finding.detail().contains(words))
                .findFirst();
        assertThat(found).as("%s '%s' in %s", level, words, findings).isPresent();
        assertThat(found.orElseThrow().fix().isEmpty()).isEqualTo(level == OK || level == SKIPPED);
        return found.orElseThrow();
    }

    private Path pciDevice(String address, String vendor, String kind) throws IOException {
        Path device = Files.createDirectory(directory.resolve(address));
        Files.writeString(device.resolve("vendor"), vendor + "\n");
        Files.writeString(device.resolve("class"), kind + "\n");
        return device;
    }

    private Situation invitedWorker(int mastersPort) throws IOException {
        Situation situation = configured("{role: worker, master_addr: '127.0.0.1:" + mastersPort + "'}");
        NodeKeys master = NodeKeys.loadOrCreate(directory.resolve("master"), "m");
        Invite.issue(master, Role.WORKER, List.of(new HostPort("127.0.0.1", mastersPort)), Instant.now())
                .install(home.keys());
        return situation;
    }

    private Situation configured(String yaml) throws IOException {
        home.create();
        Files.writeString(home.configFile(), yaml);
        return situation();
    }

    private Situation situation() {
        return Situation.find(
                home, Optional.empty(), Map.of("BERTH_HOME", home.directory().toString()));
    }
}
