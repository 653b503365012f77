package io.berth.runner.accounts;

import static io.berth.runner.StandInDaemon.await;
import static io.berth.runner.StandInDaemon.utf8;
import static io.berth.runner.accounts.SharedServer.ENDLESS;
import static io.berth.runner.accounts.SharedServer.NEVER;
import static io.berth.runner.accounts.SharedServer.execute;
import static io.berth.runner.accounts.SharedServer.gate;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.api.records.AttemptId;
import io.berth.api.records.AttemptStatus;
import io.berth.api.records.Exit;
import io.berth.api.records.StopCause;
import io.berth.runner.NeedsRoot;
import io.berth.runner.wire.Fallback;
import io.berth.runner.wire.Here;
import io.berth.runner.wire.Output;
import io.berth.runner.wire.ProcessSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

@NeedsRoot
class RunningAsOwnerTest extends OwnServer {

    @Test
    void jobHasItsOwnersIdsAndGroupsAndNothingOfRoots() throws Exception {
        server.start(ENDLESS);

        for (String owner : List.of("nobody", memberOfAGroup().orElse("daemon"))) {
            assertThat(server.outputOf(server.job(owner, "id"))).isEqualTo(execute("env", "LC_ALL=C", "id", owner));
        }
        assertThat(server.outputOf(server.job("nobody", "grep -E '^Cap(Inh|Prm|Eff|Amb)' /proc/self/status"))
                        .lines())
                .hasSize(4)
                .allMatch(line -> line.endsWith("\t0000000000000000"));
        assertThat(Files.readString(
                                Path.of("/proc/" + server.supervisorOf("nobody").pid() + "/environ"))
                        .split("\0", 0))
                .allMatch(variable -> variable.matches("(LANG|LC_ALL|LC_CTYPE|PWD|SHLVL|_)=.*"));
    }

    @Test
    void onlyAnAdminsJobRunsAsRoot() throws Exception {
        String alias = "echo toor:x:0:0::/root:/bin/sh";
        server.start(ENDLESS, new AccountLookup(List.of("sh", "-c", alias), NEVER));
        ProcessSpec.Builder admins = server.job("root", "id -u");
        admins.getOwnerBuilder().setAdmin(true);

        assertThat(server.outputOf(admins)).isEqualTo("0\n");
        assertThat(server.accounts.path()).doesNotExist();
        assertUnsuitable(server.run(server.job("root", "true")), "only an admin's job runs as root");
        assertUnsuitable(server.run(server.job("toor", "true")), "only an admin's job runs as root");
    }

    @Test
    void ownerWithNoAccountIsUnsuitableEvenAsAnAdmin() throws Exception {
        server.start(ENDLESS);

        for (String owner : List.of("no-such-account", "0", "../nobody", "-h", "")) {
            ProcessSpec.Builder job = server.job(owner, "true");
            job.getOwnerBuilder().setAdmin(true);
            assertUnsuitable(server.run(job), "no account named '" + owner + "'; create it");
        }
    }

    @Test
    void lookUpThatHangsHoldsUpNobodyElseAndItsJobCanBeCancelled() throws Exception {
        String directoryServer =
                "[ $0 = daemon ] && cd " + server.directory + " && " + gate("never") + "; getent passwd $0";
        server.start(ENDLESS, new AccountLookup(List.of("sh", "-c", directoryServer), NEVER));
        AttemptId stuck = server.launch(server.job("daemon", "true"));

        assertThat(server.outputOf(server.job("nobody", "id -un"))).isEqualTo("nobody\n");

        server.supervisors.stop(stuck, StopCause.STOP_CANCELLED);
        assertThat(server.awaitEnd(stuck).getExit())
                .returns(Exit.Kind.NOT_STARTED, Exit::getKind)
                .returns(StopCause.STOP_CANCELLED, Exit::getStopCause);
    }

    @Test
    void freshDirectoryIsTheOwnersAndTheDaemonsEnvironmentIsLeftOut() throws Exception {
        server.start(ENDLESS);
        String line = "touch made; echo $PWD $HOME $USER $PATH $SHELL [$SECRET]";
        ProcessSpec.Builder fresh = server.job("daemon", line)
                .setDirectory(utf8("/no/such/directory"))
                .setFallback(Fallback.newBuilder()
                        .setDirectory(utf8(server.home + "/work/1.0"))
                        .addEnvironment(utf8("SECRET=root's"))
                        .setNote("ran in " + server.home + "/work/1.0 instead"));
        fresh.getOwnerBuilder().addVariables(utf8("SHELL=chosen"));
        ProcessSpec.Builder bare = server.job("daemon", "echo $USER [$SECRET]").addEnvironment(utf8("SECRET=root's"));
        bare.getOwnerBuilder().setBroughtEnvironment(false);

        ProcessSpec.Builder elsewhereFirst = server.job("daemon", line)
                .setDirectory(fresh.getDirectory())
                .setFallback(fresh.getFallback().toBuilder().setRefusal("it has no such directory"));
        assertThat(server.run(elsewhereFirst).getExit().getLacksDirectory()).isTrue();

        AttemptStatus result = server.run(fresh);

        Path work = server.accounts.ofUser("daemon").resolve("work/1.0");
        String home = AccountLookup.SYSTEM.find("daemon").home();
        assertThat(result.getStdoutTail().toStringUtf8())
                .isEqualTo(work + " " + home + " daemon /usr/local/bin:/usr/bin:/bin chosen []\n");
        assertThat(result.getNote()).isEqualTo("ran in " + work + " instead");
        assertThat(Files.getOwner(work.resolve("made")).getName()).isEqualTo("daemon");
        assertThat(server.outputOf(bare)).isEqualTo("daemon []\n");
    }

    @Test
    void directoryAndOutputAreOpenedAsTheOwner() throws Exception {
        server.start(ENDLESS);
        Path roots = Files.writeString(server.directory.resolve("roots"), "kept");
        Path shared = server.directory.resolve("shared");
        AccountsDirectory.make(shared, "rwxrwxrwx");

        Exit entering = server.run(server.job("nobody", "true").setDirectory(utf8(server.home.toString())))
                .getExit();
        Exit writing = server.run(server.job("nobody", "true").setOutput(output(roots)))
                .getExit();
        AttemptStatus allowed = server.run(server.job("nobody", "echo hello").setOutput(output(shared.resolve("out"))));

        assertThat(List.of(entering, writing)).allSatisfy(exit -> {
            assertThat(exit.getKind()).isEqualTo(Exit.Kind.START_FAILED);
            assertThat(exit.getDetail()).endsWith("permission denied");
        });
        assertThat(roots).hasContent("kept");
        assertThat(Files.getOwner(shared.resolve("out")).getName()).isEqualTo("nobody");
        assertThat(server.readLog("nobody", allowed.getId()).getStdout().getData())
                .isEqualTo(utf8("hello\n"));
    }

    @Test
    void oneUserCannotReadAnothersLogsOrRootsRecords() throws Exception {
        server.start(ENDLESS);
        Path log = server.stdoutOf(
                "nobody", server.run(server.job("nobody", "echo mine")).getId());

        assertThat(server.outputOf(server.job("nobody", "cat " + log))).isEqualTo("mine\n");
        assertThat(server.outputOf(server.job("daemon", "cat " + log + " 2>&1")))
                .endsWith("Permission denied\n");
        assertThat(server.outputOf(server.job("nobody", "ls " + server.accounts.recordsOf("nobody") + " 2>&1")))
                .endsWith("Permission denied\n");
    }

    @Test
    void linksAndPipesInPlaceOfLogsYieldNothingOfRoots() throws Exception {
        server.start(ENDLESS);
        Path secret = Files.writeString(server.directory.resolve("secret"), "root's secret");
        Files.setPosixFilePermissions(secret, PosixFilePermissions.fromString("rw-------"));
        Files.setLastModifiedTime(secret, FileTime.fromMillis(1000));
        String ownLog = "log=$(readlink /proc/$$/fd/1); rm $log; ";

        AttemptStatus linked = server.run(server.job("nobody", ownLog + "ln -s " + secret + " $log"));
        AttemptStatus piped = server.run(server.job("nobody", ownLog + "mkfifo $log"));

        assertThat(server.stdoutOf("nobody", linked.getId())).isSymbolicLink();
        assertThat(linked.getStdoutTail()).isEmpty();
        assertThatThrownBy(() -> server.readLog("nobody", linked.getId())).hasMessageContaining("AccessDenied");
        assertThat(piped.getExit().getKind()).isEqualTo(Exit.Kind.EXITED);
        assertThat(server.readLog("nobody", piped.getId()).getStdout().getData())
                .isEmpty();

        // Where the kernel lets users make hard links to others' files.
        Path log = server.stdoutOf("nobody", linked.getId());
        Files.delete(log);
        Files.createLink(log, secret);
        assertThatThrownBy(() -> server.readLog("nobody", linked.getId())).hasMessageContaining("AccessDenied");
        assertThat(Files.getLastModifiedTime(secret).toMillis()).isEqualTo(1000);
    }

    @Test
    void logsExpireAsTheirOwnerWhoCannotSteerThatOrTheNextJobId() throws Exception {
        server.start(ENDLESS);
        AttemptId ended = server.run(server.job("nobody", "echo old")).getId();
        server.supervisors.forget(ended);
        AttemptId running = server.launch(server.job("nobody", gate("never")));
        server.awaitStart(running);
        Path rootsLog =
                Files.createDirectories(server.directory.resolve("roots/0")).resolve("7.0.1.out");
        Files.createFile(rootsLog);
        String plant = "cd " + server.accounts.ofUser("daemon") + " && rm -r logs && ln -s " + server.directory
                + "/roots logs";
        server.supervisors.forget(server.run(server.job("daemon", plant)).getId());
        Files.createFile(server.stdoutOf("nobody", ended).resolveSibling("999.0.1.out"));
        assertThat(AccountSupervisors.highestJobId(server.home)).isEqualTo(3);

        server.supervisors
                .expireLogs(Instant.now().plus(NEVER))
                .toCompletableFuture()
                .join();

        assertThat(server.readLog("nobody", ended).getMissing()).isTrue();
        assertThat(server.stdoutOf("nobody", running)).exists();
        assertThat(rootsLog).exists();
    }

    @Test
    void jobRunHereMustBeAnAdminsAndItsCallerTheOwners() throws Exception {
        server.start(ENDLESS);
        Process caller =
                new ProcessBuilder("setpriv", "--reuid=daemon", "--regid=daemon", "--clear-groups", "cat").start();
        try {
            await().until(() -> caller.info().user().equals(Optional.of("daemon")));

            assertThat(server.run(here("daemon", false, caller)).getExit().getDetail())
                    .contains("only an admin");
            assertThat(server.run(here("nobody", true, caller)).getExit().getDetail())
                    .contains("another account");
            assertThat(server.run(here("root", true, caller)).getExit().getDetail())
                    .contains("another account");

            AttemptId id = server.launch(here("daemon", true, caller));
            server.awaitStart(id);
            assertThat(server.supervisors.claim(id).toCompletableFuture().join().getArgvList())
                    .containsExactly(utf8("true"));
            Exit exit = Exit.newBuilder().setKind(Exit.Kind.EXITED).setCode(4).build();
            server.supervisors.finish(id, exit).toCompletableFuture().join();
            assertThat(server.awaitEnd(id).getExit().getCode()).isEqualTo(4);
        } finally {
            caller.destroyForcibly();
        }
    }

    private ProcessSpec.Builder here(String owner, boolean admin, Process caller) {
        ProcessSpec.Builder job = server.job(owner, "true")
                .setHere(Here.newBuilder().setPid((int) caller.pid()).setPatienceMs(NEVER.toMillis()));
        job.getOwnerBuilder().setAdmin(admin);
        return job;
    }

    private static Output.Builder output(Path file) {
        return Output.newBuilder().setPath(utf8(file.toString()));
    }

    private static Optional<String> memberOfAGroup() throws IOException {
        return Files.readAllLines(Path.of("/etc/group")).stream()
                .map(line -> line.substring(line.lastIndexOf(':') + 1))
                .filter(members -> members.matches("[a-z]+") && !members.equals("root"))
                .findFirst();
    }

    private static void assertUnsuitable(AttemptStatus result, String detail) {
        assertThat(result.getExit().getKind()).isEqualTo(Exit.Kind.NOT_STARTED);
        assertThat(result.getExit().getUnsuitable()).isTrue();
        assertThat(result.getExit().getDetail()).contains(detail);
    }
}
