package io.berth.main.doctor;

import static java.nio.file.attribute.PosixFilePermission.GROUP_EXECUTE;
import static java.nio.file.attribute.PosixFilePermission.GROUP_READ;
import static java.nio.file.attribute.PosixFilePermission.GROUP_WRITE;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_EXECUTE;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_READ;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_WRITE;
import static java.nio.file.attribute.PosixFilePermission.OWNER_EXECUTE;
import static java.nio.file.attribute.PosixFilePermission.OWNER_READ;
import static java.nio.file.attribute.PosixFilePermission.OWNER_WRITE;

import io.berth.config.Home;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.UserPrincipal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Whether the node's account can use its files, and no other account can. */
final class PermissionsCheck {
    private static final Set<PosixFilePermission> WRITING = Set.of(GROUP_WRITE, OTHERS_WRITE);
    private static final Set<PosixFilePermission> ENTERING = Set.of(GROUP_EXECUTE, OTHERS_EXECUTE);
    private static final Set<PosixFilePermission> USING = Set.of(GROUP_READ, GROUP_WRITE, OTHERS_READ, OTHERS_WRITE);

    private final Home home;
    private final List<Finding> findings = new ArrayList<>();

    private PermissionsCheck(Home home) {
        this.home = home;
    }

    static List<Finding> run(Situation situation) {
        Home home = situation.owner() == Situation.Owner.CALLER ? situation.home() : Home.own(situation.environment());
        if (situation.owner() != Situation.Owner.CALLER && situation.login().isEmpty()) {
            return Finding.skipped(situation.whyNoSettings());
        }
        if (!Files.isDirectory(home.directory())) {
            Path above = situation.nearestFolder();
            return List.of(
                    Files.isDirectory(above) && Files.isWritable(above)
                            ? Finding.ok(home + " does not exist yet, and can be made.")
                            : Finding.failed(
                                    home + " cannot be made, since " + above + " is no folder that you may write to.",
                                    "Choose another home: `export BERTH_HOME=FOLDER`."));
        }
        if (!home.directory().getFileSystem().supportedFileAttributeViews().contains("posix")) {
            return Finding.skipped(
                    "This system has access lists in place of modes, and the node sets the home's at each start.");
        }
        PermissionsCheck check = new PermissionsCheck(home);
        attributes(home.directory()).ifPresent(folder -> check.examine(folder, situation.configFile()));
        return Finding.orOk(
                check.findings, "The token, keys, login, database and logs in " + home + " are its owner's alone.");
    }

    private void examine(PosixFileAttributes folder, Path configFile) {
        boolean open = has(folder, ENTERING);
        if (has(folder, WRITING)) {
            findings.add(chmod(Finding.Level.FAILED, home.directory(), "can be changed by other accounts", "700"));
        } else if (!isUsable(folder)) {
            findings.add(chmod(Finding.Level.FAILED, home.directory(), "is closed to its owner", "700"));
        } else if (!Files.isWritable(home.directory())) {
            findings.add(Finding.failed(
                    home + " belongs to " + folder.owner().getName() + ", or its disk is read-only.",
                    "Run Berth as that account, or choose another home: `export BERTH_HOME=FOLDER`."));
        }
        // The settings can name commands. Ubuntu and Fedora give each account a group, and files that the group may
        // write.
        attributes(configFile)
                .filter(file -> has(file, Set.of(OTHERS_WRITE)) && (open || !configFile.startsWith(home.directory())))
                .ifPresent(file ->
                        findings.add(chmod(Finding.Level.FAILED, configFile, "can be changed by anyone", "o-w")));

        Path database = home.database();
        for (Path secret : List.of(home.tokenFile(), home.loginFile(), database, Path.of(database + "-wal"))) {
            secret(secret, folder.owner(), open);
        }
        attributes(database)
                .filter(file -> isUsable(file) && !has(file, Set.of(OWNER_WRITE)))
                .ifPresent(file -> findings.add(chmod(Finding.Level.FAILED, database, "is read-only", "600")));
        boolean keysOpen = open
                && attributes(home.keys()).filter(keys -> has(keys, ENTERING)).isPresent();
        Stream.ofNullable(home.keys().toFile().list())
                .flatMap(Arrays::stream)
                .filter(name -> name.endsWith(".pem"))
                .sorted()
                .forEach(name -> secret(home.keys().resolve(name), folder.owner(), keysOpen));
        for (Path own : List.of(home.keys(), home.jobLogs(), home.supervisor(), home.daemonLog())) {
            attributes(own).flatMap(file -> unusable(own, file, folder.owner())).ifPresent(findings::add);
        }
        attributes(home.jobLogs())
                .filter(logs -> open && has(logs, ENTERING))
                .ifPresent(logs ->
                        findings.add(chmod(Finding.Level.WARNING, home.jobLogs(), "is open to other accounts", "700")));
    }

    /** {@code reachable} is whether the folders above it let other accounts through. */
    private void secret(Path path, UserPrincipal owner, boolean reachable) {
        attributes(path).ifPresent(file -> {
            unusable(path, file, owner).ifPresent(findings::add);
            if (has(file, USING)) {
                findings.add(
                        reachable
                                ? chmod(Finding.Level.FAILED, path, "is open to other accounts", "600")
                                : chmod(
                                        Finding.Level.WARNING,
                                        path,
                                        "is kept from other accounts only by its folder",
                                        "600"));
            }
        });
    }

    private static Optional<Finding> unusable(Path path, PosixFileAttributes file, UserPrincipal owner) {
        if (!file.owner().equals(owner) && !owner.getName().equals("root")) {
            return Optional.of(Finding.failed(
                    path + " belongs to " + file.owner().getName() + ", but the home to " + owner.getName() + ".",
                    "`sudo chown -R " + Situation.quote(owner.getName()) + " " + Situation.quote(path) + "`"));
        }
        return isUsable(file)
                ? Optional.empty()
                : Optional.of(chmod(Finding.Level.FAILED, path, "is closed to its owner", "u+rwX"));
    }

    /** A key or token is replaced and never written in place, so its owner may have made it read-only. */
    private static boolean isUsable(PosixFileAttributes file) {
        return file.permissions()
                .containsAll(file.isDirectory() ? Set.of(OWNER_READ, OWNER_WRITE, OWNER_EXECUTE) : Set.of(OWNER_READ));
    }

    private static boolean has(PosixFileAttributes file, Set<PosixFilePermission> any) {
        return !Collections.disjoint(file.permissions(), any);
    }

    private static Finding chmod(Finding.Level level, Path path, String clause, String mode) {
        return new Finding(level, path + " " + clause + ".", "`chmod " + mode + " " + Situation.quote(path) + "`");
    }

    /** Empty if it is absent, or in a closed folder, which is a finding of its own. */
    private static Optional<PosixFileAttributes> attributes(Path path) {
        try {
            return Optional.of(Files.readAttributes(path, PosixFileAttributes.class));
        } catch (IOException absent) {
            return Optional.empty();
        }
    }
}
