package io.berth.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.hash.Hashing;
import io.berth.api.UserToken;
import io.berth.config.ConfigException;
import io.berth.config.HostPort;
import io.berth.config.Role;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The one line that lets a node join: {@code berth1+ROLE+MASTERS+KEYS+CHECKSUM}. A worker's holds a certificate and
 * its key; a master's holds the authority's key. Either is a secret.
 */
public final class Invite {
    private static final String FORMAT = "berth1";
    private static final Pattern LINE =
            Pattern.compile("(" + FORMAT + "\\+(\\w+)\\+([^+]+)\\+([\\w-]+))\\+(\\p{XDigit}{8})");
    private static final String BETWEEN_FILES = "\0";

    private final Role role;
    private final List<HostPort> masters;
    private final String authorityPem;
    private final String nodePem;
    private final List<String> formerAuthorities;

    private Invite(
            Role role, List<HostPort> masters, String authorityPem, String nodePem, List<String> formerAuthorities) {
        this.role = role;
        this.masters = masters;
        this.authorityPem = authorityPem;
        this.nodePem = nodePem;
        this.formerAuthorities = formerAuthorities;
    }

    public static Invite issue(NodeKeys mastersKeys, Role role, List<HostPort> masters, Instant now) {
        List<String> former = mastersKeys.files().formerAuthorities();
        if (role.isMaster()) {
            return new Invite(role, masters, mastersKeys.signer().pem(), "", former);
        }
        Subject subject = Subject.newInvite(mastersKeys.revocations().generation());
        String nodePem =
                Certificates.newNode(subject, mastersKeys.signer(), now).pem();
        return new Invite(role, masters, mastersKeys.authorityPem(), nodePem, former);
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
            Invite invite = new Invite(
                    Role.of(parts.group(2)), masters, files.get(0), files.get(1), files.subList(2, files.size()));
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
        String files =
                Joiner.on(BETWEEN_FILES).join(Iterables.concat(List.of(authorityPem, nodePem), formerAuthorities));
        String keys = Base64.getUrlEncoder().withoutPadding().encodeToString(files.getBytes(US_ASCII));
        String body = String.join("+", FORMAT, role.toString(), Joiner.on(',').join(masters), keys);
        return body + "+" + checksum(body);
    }

    /** Whether the directory holds the keys of some other cluster. */
    public boolean isForeignTo(Path keysDirectory) {
        return new KeyFiles(keysDirectory)
                .authority()
                .filter(authority -> !authorityPem.startsWith(Identity.pemOf(authority)))
                .filter(authority -> !formerAuthorities.contains(UserToken.fingerprint(authority)))
                .isPresent();
    }

    public void install(Path keysDirectory) {
        KeyFiles files = new KeyFiles(keysDirectory);
        if (!role.isMaster() && files.holdsAuthorityKey()) {
            throw new ConfigException(
                    "This node is a master of the cluster that made the invite, and joining would destroy its copy of the authority's key. Run this on the new machine.");
        }
        files.create();
        files.delete(files.nodeFile());
        files.write(files.authorityFile(), authorityPem);
        if (!nodePem.isEmpty()) {
            files.write(files.nodeFile(), nodePem);
        }
        if (!formerAuthorities.isEmpty()) {
            files.writeFormerAuthorities(formerAuthorities);
        }
    }

    private static String checksum(String body) {
        return Hashing.crc32().hashString(body, US_ASCII).toString();
    }
}
