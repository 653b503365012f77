package io.berth.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.hash.Hashing;
import io.berth.config.ConfigException;
import io.berth.config.HostPort;
import io.berth.config.PrivateFiles;
import io.berth.config.Role;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.security.auth.x500.X500Principal;

/**
 * The one line that lets a node join: {@code berth1+ROLE+MASTERS+KEYS+CHECKSUM}. A worker's holds a certificate and
 * its key; a master's holds the authority's key. Either is a secret.
 */
public final class Invite {
    static final String WORKER_UNIT = "OU=worker";

    private static final String FORMAT = "berth1";
    private static final Pattern LINE =
            Pattern.compile("(" + FORMAT + "\\+(\\w+)\\+([^+]+)\\+([\\w-]+))\\+(\\p{XDigit}{8})");
    private static final String BETWEEN_FILES = "\0";

    private final Role role;
    private final List<HostPort> masters;
    private final String authorityPem;
    private final String nodePem;

    private Invite(Role role, List<HostPort> masters, String authorityPem, String nodePem) {
        this.role = role;
        this.masters = masters;
        this.authorityPem = authorityPem;
        this.nodePem = nodePem;
    }

    public static Invite issue(NodeKeys mastersKeys, Role role, List<HostPort> masters, Instant now) {
        if (role.isMaster()) {
            return new Invite(role, masters, mastersKeys.signer().pem(), "");
        }
        X500Principal subject = new X500Principal("CN=invite " + UUID.randomUUID() + "," + WORKER_UNIT);
        return new Invite(
                role,
                masters,
                mastersKeys.authorityPem(),
                Certificates.newNode(subject, mastersKeys.signer(), now).pem());
    }

    /** From the bytes of a file, as any editor or mail program may have saved, wrapped or quoted them. */
    public static Invite parse(byte[] saved) {
        // An invite is ASCII, so this also drops a byte order mark and the other half of UTF-16.
        String text = new String(saved, ISO_8859_1).replaceAll("[^!-~]|[\"'>]", "");
        Matcher parts = LINE.matcher(text);
        if (!parts.find() || !checksum(parts.group(1)).equals(parts.group(5))) {
            throw new ConfigException(
                    text.contains(FORMAT + "+")
                            ? "The invite is cut short or altered. Copy the whole line that `berth nodes invite` printed."
                            : "That is not an invite, which begins with '" + FORMAT
                                    + "+'. Run `berth nodes invite` on a master to get one.");
        }
        try {
            List<HostPort> masters = Splitter.on(',')
                    .splitToStream(parts.group(3))
                    .map(master -> HostPort.parse(master, 0).orElseThrow())
                    .toList();
            List<String> files = Splitter.on(BETWEEN_FILES)
                    .splitToList(new String(Base64.getUrlDecoder().decode(parts.group(4)), US_ASCII));
            Invite invite = new Invite(Role.of(parts.group(2)), masters, files.get(0), files.get(1));
            Identity.certificateFromPem(invite.authorityPem);
            return invite;
        } catch (GeneralSecurityException | RuntimeException malformed) {
            throw new ConfigException("The invite was not made by `berth nodes invite`. Ask for a new one.", malformed);
        }
    }

    public Role role() {
        return role;
    }

    public List<HostPort> masters() {
        return masters;
    }

    public String line() {
        String keys = Base64.getUrlEncoder()
                .withoutPadding()
                .encodeToString((authorityPem + BETWEEN_FILES + nodePem).getBytes(US_ASCII));
        String body = String.join("+", FORMAT, role.toString(), Joiner.on(',').join(masters), keys);
        return body + "+" + checksum(body);
    }

    /** Whether the directory holds the keys of some other cluster. */
    public boolean isForeignTo(Path keysDirectory) {
        return NodeKeys.authorityIn(keysDirectory)
                .filter(authority -> !authorityPem.startsWith(Identity.pemOf(authority)))
                .isPresent();
    }

    public void install(Path keysDirectory) {
        if (!role.isMaster() && NodeKeys.holdsAuthorityKey(keysDirectory)) {
            throw new ConfigException(
                    "This node is a master of the cluster that made the invite, and joining would destroy its copy of the authority's key. Run this on the new machine.");
        }
        Path nodeFile = keysDirectory.resolve(NodeKeys.NODE_FILE);
        try {
            PrivateFiles.createDirectory(keysDirectory);
            Files.deleteIfExists(nodeFile);
        } catch (IOException e) {
            throw ConfigException.cannot("change " + keysDirectory, e, "Check the permissions of Berth's home.");
        }
        PrivateFiles.writeAtomically(keysDirectory.resolve(NodeKeys.AUTHORITY_FILE), authorityPem.getBytes(US_ASCII));
        if (!nodePem.isEmpty()) {
            PrivateFiles.writeAtomically(nodeFile, nodePem.getBytes(US_ASCII));
        }
    }

    private static String checksum(String body) {
        return Hashing.crc32().hashString(body, US_ASCII).toString();
    }
}
