package io.berth.runner.accounts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a node that runs as root keeps what other accounts must reach, since its home is closed to them. Only root can
 * change any directory down to a user's own, and what is inside that one is never opened by root. It blocks.
 */
record AccountsDirectory(Path path) {
    private static final Path FOR_HIDDEN_HOMES = Path.of("/var/lib/berth-accounts");
    private static final String UID = "uid";
    private static final int OTHERS_ENTER = 01;
    private static final int OTHERS_WRITE = 022;
    private static final int STICKY = 01000;

    /** Empty if the node has never run a job of another account. */
    static Optional<AccountsDirectory> find(Path home) throws IOException {
        return find(home, FOR_HIDDEN_HOMES);
    }

    private static Optional<AccountsDirectory> find(Path home, Path forHiddenHomes) throws IOException {
        Path chosen = home.resolve("accounts");
        if (Files.isSymbolicLink(chosen)) {
            return Optional.of(new AccountsDirectory(chosen.toRealPath()));
        }
        for (Path candidate : List.of(beside(home), elsewhere(home, forHiddenHomes))) {
            if (Files.isDirectory(candidate, NOFOLLOW_LINKS) && isRootsAlone(candidate)) {
                return Optional.of(new AccountsDirectory(candidate));
            }
        }
        return Optional.empty();
    }

    /** The exception's message names the fix, where there is one. */
    static AccountsDirectory open(Path home) throws IOException {
        return open(home, FOR_HIDDEN_HOMES);
    }

    static synchronized AccountsDirectory open(Path home, Path forHiddenHomes) throws IOException {
        Optional<AccountsDirectory> found = find(home, forHiddenHomes);
        AccountsDirectory directory = found.isPresent() ? found.get() : create(home, forHiddenHomes);
        Optional<Path> obstacle =
                isRootsAlone(directory.path) ? obstacleTo(directory.path) : Optional.of(directory.path);
        if (obstacle.isPresent()) {
            throw new IOException(obstacle.get() + " must belong to root, with a mode such as 0755; change it, or make "
                    + home.resolve("accounts") + " a link to another directory");
        }
        make(directory.users(), "rwx--x--x");
        make(directory.records(), "rwx------");
        return directory;
    }

    /** The user's: the supervisor's own files, the logs and the fresh directories. */
    Path ofUser(String account) {
        return users().resolve(account);
    }

    /** Root's, about that account. */
    Path recordsOf(String account) {
        return records().resolve(account);
    }

    Path program() {
        return path.resolve("program");
    }

    List<String> accounts() throws IOException {
        if (!Files.isDirectory(records())) {
            return List.of();
        }
        try (Stream<Path> folders = Files.list(records())) {
            return folders.filter(Files::isDirectory)
                    .map(folder -> String.valueOf(folder.getFileName()))
                    .sorted()
                    .toList();
        }
    }

    void prepareFor(Account account) throws IOException {
        Path own = ofUser(account.name());
        if (Files.notExists(own, NOFOLLOW_LINKS)) {
            make(own, "rwx------");
        }
        int uid = attribute(own, "uid");
        if (uid == 0) {
            Files.setAttribute(own, "unix:gid", account.gid(), NOFOLLOW_LINKS);
            Files.setAttribute(own, "unix:uid", account.uid(), NOFOLLOW_LINKS);
        } else if (uid != account.uid()) {
            throw new IOException(own + " belongs to uid " + Integer.toUnsignedString(uid)
                    + ", which is no longer the account's; chown it or remove it");
        }
        make(recordsOf(account.name()), "rwx------");
        Path recorded = recordsOf(account.name()).resolve(UID);
        String text = Integer.toUnsignedString(account.uid());
        if (Files.notExists(recorded) || !Files.readString(recorded).equals(text)) {
            Files.writeString(recorded, text);
        }
    }

    /** It needs no look-up, so running jobs are found again while the directory server is down. */
    int uidOf(String account) throws IOException {
        Path recorded = recordsOf(account).resolve(UID);
        try {
            return Integer.parseUnsignedInt(Files.readString(recorded));
        } catch (NumberFormatException e) {
            throw new IOException(recorded + " does not hold a uid", e);
        }
    }

    /** Whatever the umask is. */
    static void make(Path directory, String mode) throws IOException {
        var permissions = PosixFilePermissions.fromString(mode);
        if (!Files.isDirectory(directory, NOFOLLOW_LINKS)) {
            Files.createDirectory(directory, PosixFilePermissions.asFileAttribute(permissions));
        }
        Files.setPosixFilePermissions(directory, permissions);
    }

    private Path users() {
        return path.resolve("users");
    }

    private Path records() {
        return path.resolve("records");
    }

    private static AccountsDirectory create(Path home, Path forHiddenHomes) throws IOException {
        Path path = beside(home);
        if (Files.exists(path, NOFOLLOW_LINKS) || obstacleTo(path.getParent()).isPresent()) {
            make(forHiddenHomes, "rwx--x--x");
            path = elsewhere(home, forHiddenHomes);
        }
        // It fails if someone has taken the name meanwhile, as anyone can in /tmp.
        Files.createDirectory(path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        make(path, "rwx--x--x");
        return new AccountsDirectory(path);
    }

    private static Path beside(Path home) throws IOException {
        Path real = home.toRealPath();
        return real.resolveSibling(real.getFileName() + "-accounts");
    }

    private static Path elsewhere(Path home, Path forHiddenHomes) throws IOException {
        byte[] name = home.toRealPath().toString().getBytes(UTF_8);
        return forHiddenHomes.resolve(UUID.nameUUIDFromBytes(name).toString());
    }

    /** A directory on the way that users cannot pass, or in which one of them could put another in root's place. */
    private static Optional<Path> obstacleTo(@Nullable Path directory) throws IOException {
        for (Path step = directory; step != null; step = step.getParent()) {
            int mode = attribute(step, "mode");
            boolean replaceable = (mode & OTHERS_WRITE) != 0 && (mode & STICKY) == 0;
            if (attribute(step, "uid") != 0 || (mode & OTHERS_ENTER) == 0 || replaceable) {
                return Optional.of(step);
            }
        }
        return Optional.empty();
    }

    private static boolean isRootsAlone(Path directory) throws IOException {
        return attribute(directory, "uid") == 0 && (attribute(directory, "mode") & OTHERS_WRITE) == 0;
    }

    private static int attribute(Path path, String name) throws IOException {
        return (Integer) Files.getAttribute(path, "unix:" + name, NOFOLLOW_LINKS);
    }
}
