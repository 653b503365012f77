package io.berth.cluster;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.berth.api.UserToken;
import io.berth.config.ConfigException;
import io.berth.config.PrivateFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The folder {@code keys} of a home. A damaged file is a {@link ConfigException}, and is left as it is. */
public record KeyFiles(Path directory) {
    private static final int MAX_FILE_BYTES = 1 << 20;

    /** Each makes invites longer. */
    private static final int MAX_FORMER_AUTHORITIES = 8;

    private interface Parser<T> {
        T parse(String text) throws GeneralSecurityException;
    }

    /** Whether this home made its own authority, and has yet to make the cluster's first database. */
    public boolean isFounding() {
        return Files.exists(founderFile());
    }

    public void markFounding() {
        write(founderFile(), "");
    }

    public void markFounded() {
        delete(founderFile());
    }

    public boolean holdsAuthorityKey() {
        return read(authorityFile(), pem -> pem.contains("PRIVATE KEY")).orElse(false);
    }

    /** Shuts out every other node until it has a new invite. The caller holds the node's lock. */
    public void replaceAuthority(Instant now) {
        if (!holdsAuthorityKey()) {
            throw new ConfigException("This home holds no authority to replace. Run this on a master.");
        }
        String outgoing = UserToken.fingerprint(authority().orElseThrow());
        writeFormerAuthorities(Stream.concat(Stream.of(outgoing), formerAuthorities().stream())
                .distinct()
                .limit(MAX_FORMER_AUTHORITIES)
                .toList());
        delete(nodeFile());
        write(authorityFile(), Certificates.newAuthority(now).pem());
    }

    void create() {
        try {
            PrivateFiles.createDirectory(directory);
        } catch (IOException e) {
            throw ConfigException.cannot("create " + directory, e, "Check the permissions of Berth's home.");
        }
    }

    Path authorityFile() {
        return directory.resolve("ca.pem");
    }

    Path nodeFile() {
        return directory.resolve("node.pem");
    }

    Optional<X509Certificate> authority() {
        return read(authorityFile(), Identity::certificateFromPem);
    }

    Optional<Identity> identity(Path file) {
        return read(file, Identity::fromPem);
    }

    Revocations revocations() {
        return read(revokedFile(), Revocations::parse).orElse(Revocations.NONE);
    }

    /** Fingerprints, newest first. A home that has one of these is of this cluster, and keeps its jobs when it joins. */
    List<String> formerAuthorities() {
        return read(formerFile(), text -> text.lines().toList()).orElse(List.of());
    }

    void writeFormerAuthorities(List<String> fingerprints) {
        write(formerFile(), String.join("\n", fingerprints) + "\n");
    }

    void write(Revocations revocations) {
        write(revokedFile(), revocations.text());
    }

    Identity write(Path file, Identity identity) {
        write(file, identity.pem());
        return identity;
    }

    void write(Path file, String text) {
        PrivateFiles.writeAtomically(file, text.getBytes(US_ASCII));
    }

    void delete(Path file) {
        try {
            Files.deleteIfExists(file);
        } catch (IOException e) {
            throw ConfigException.cannot("change " + directory, e, "Check its permissions.");
        }
    }

    ConfigException unusable(Path file, String fault) {
        return new ConfigException(
                file + " " + fault + ". Restore it from a backup, or move " + directory
                        + " away. A node that is alone then makes new keys and loses no job; one in a cluster must join again with an invite.");
    }

    private Path founderFile() {
        return directory.resolve("founder");
    }

    private Path revokedFile() {
        return directory.resolve("revoked");
    }

    private Path formerFile() {
        return directory.resolve("former-authorities");
    }

    private <T> Optional<T> read(Path file, Parser<T> parser) {
        try (InputStream content = Files.newInputStream(file)) {
            return Optional.of(parser.parse(new String(content.readNBytes(MAX_FILE_BYTES), US_ASCII)));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw ConfigException.cannot("read " + file, e, "Start Berth as the account that owns it.");
        } catch (GeneralSecurityException e) {
            throw unusable(file, "is damaged: " + e.getMessage());
        }
    }
}
