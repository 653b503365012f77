package io.berth.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.berth.config.ConfigException;
import io.berth.config.PemFiles.KeyAndChain;
import io.vertx.core.net.KeyCertOptions;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;

/**
 * What a node proves itself with, and whom it trusts: one authority, less what has been revoked. A master holds the
 * authority's key, and a worker only its certificate. A change is on disk before it applies. Safe on any thread.
 */
public final class NodeKeys {
    static final String TLS_VERSION = "TLSv1.3";

    /** A worker that is switched off for less than this long is never shut out. */
    private static final Duration RENEWAL_MARGIN = Duration.ofDays(3 * 365);

    private static final String JOIN_AGAIN = " Run `berth nodes invite` on a master, and `berth setup --join` here.";

    private final KeyFiles files;
    private final X509Certificate authority;
    private final Optional<Identity> signer;
    private final RenewableKey presented;
    private final MemberTrust trust;
    private final List<Runnable> revocationListeners = new CopyOnWriteArrayList<>();
    private volatile Identity node;
    private volatile Revocations revocations;

    private NodeKeys(KeyFiles files, Identity node, X509Certificate authority, Optional<Identity> signer) {
        this.files = files;
        this.node = node;
        this.authority = authority;
        this.signer = signer;
        this.revocations = files.revocations();
        this.presented = new RenewableKey(withAuthority(node));
        this.trust = new MemberTrust(authority, this::shuns);
    }

    /** For a worker, which cannot make its own. */
    public static NodeKeys load(Path directory) {
        KeyFiles files = new KeyFiles(directory);
        Identity node = files.identity(files.nodeFile())
                .orElseThrow(
                        () -> new ConfigException(
                                "A worker needs a certificate from its cluster, and " + directory
                                        + " has none. Give the master a bind_addr, run `berth nodes invite` there, and `berth setup --join` here."));
        X509Certificate authority =
                files.authority().orElseThrow(() -> files.unusable(files.authorityFile(), "is missing"));
        checkIssued(node, authority, files, files.nodeFile());
        return new NodeKeys(files, node, authority, Optional.empty());
    }

    /**
     * For a master. Creates what is missing, and reissues the node's certificate if it has another name or is near its end.
     * The caller holds the node's lock.
     */
    public static NodeKeys loadOrCreate(Path directory, String nodeName) {
        return loadOrCreate(directory, nodeName, Instant.now());
    }

    static NodeKeys loadOrCreate(Path directory, String nodeName, Instant now) {
        KeyFiles files = new KeyFiles(directory);
        files.create();
        Optional<Identity> existing = files.identity(files.nodeFile());
        if (existing.filter(identity -> Subject.of(identity.certificate()).kind() != Subject.Kind.MASTER)
                .isPresent()) {
            throw new ConfigException(
                    "This node's certificate is a worker's, which does not make it a master. Set role: worker, or join with the line from `berth nodes invite --role master`.");
        }
        Identity authority = files.identity(files.authorityFile()).orElseGet(() -> {
            // The authority is written first, so this is no interrupted first start.
            if (existing.isPresent()) {
                throw files.unusable(files.authorityFile(), "is missing");
            }
            files.markFounding();
            return files.write(files.authorityFile(), Certificates.newAuthority(now));
        });
        checkIssued(authority, authority.certificate(), files, files.authorityFile());
        existing.ifPresent(identity -> checkIssued(identity, authority.certificate(), files, files.nodeFile()));

        Identity node = existing.filter(identity -> isCurrent(identity.certificate(), nodeName, now))
                .orElseGet(() ->
                        files.write(files.nodeFile(), Certificates.newNode(Subject.master(nodeName), authority, now)));
        return new NodeKeys(files, node, authority.certificate(), Optional.of(authority));
    }

    /** Why no member would let this node in, and what to do, as far as it can tell alone. */
    public Optional<String> refusal(Instant now) {
        if (expiry().isBefore(now)) {
            return Optional.of(
                    "This node's certificate expired on " + expiry() + ", unless its clock is wrong." + JOIN_AGAIN);
        }
        if (isRevoked()) {
            return Optional.of("This node's certificate was revoked." + JOIN_AGAIN);
        }
        return revocations.cover(Subject.of(certificate()))
                ? Optional.of("This node's invite was withdrawn when a worker was revoked." + JOIN_AGAIN)
                : Optional.empty();
    }

    /** By its own name, and not along with an invite. */
    public boolean isRevoked() {
        Subject own = Subject.of(certificate());
        return own.kind() == Subject.Kind.WORKER && revocations.cover(own);
    }

    /** An invite's certificate does, since it has no node's name. */
    public boolean needsRenewal(String nodeName, Instant now) {
        return !isCurrent(certificate(), nodeName, now);
    }

    public Instant expiry() {
        return certificate().getNotAfter().toInstant();
    }

    public Revocations revocations() {
        return revocations;
    }

    /** Returns whether any was news. Connections that rest on them are then being closed. It blocks. */
    public synchronized boolean learn(Revocations others) {
        Revocations merged = revocations.merge(others);
        if (merged.equals(revocations)) {
            return false;
        }
        files.write(merged);
        revocations = merged;
        revocationListeners.forEach(Runnable::run);
        return true;
    }

    public String authorityPem() {
        return Identity.pemOf(authority);
    }

    public X509Certificate authority() {
        return authority;
    }

    /** They follow a renewal, and include the authority's certificate, of which a client has only the fingerprint. */
    public KeyCertOptions keyCertOptions() {
        return KeyCertOptions.wrap(presented);
    }

    /** For new connections. Those that are open go on. */
    synchronized void adopt(Identity renewed) {
        checkIssued(renewed, authority, files, files.nodeFile());
        node = files.write(files.nodeFile(), renewed);
        presented.replace(withAuthority(renewed));
    }

    void onRevocations(Runnable listener) {
        revocationListeners.add(listener);
    }

    /** A node that knows itself revoked shuns everyone, so that it says nothing more. */
    boolean shuns(X509Certificate peer) {
        return revocations.cover(Subject.of(peer)) || isRevoked();
    }

    KeyFiles files() {
        return files;
    }

    Identity identity() {
        return node;
    }

    X509Certificate certificate() {
        return node.certificate();
    }

    MemberTrust trust() {
        return trust;
    }

    boolean isMaster() {
        return signer.isPresent();
    }

    Identity signer() {
        return signer.orElseThrow(() -> new IllegalStateException("a worker has no authority's key"));
    }

    String proveMaster(String claim) {
        return Base64.getEncoder().encodeToString(signer().sign(claim.getBytes(UTF_8)));
    }

    boolean provesMaster(String claim, String proof) {
        try {
            return !proof.isEmpty()
                    && Identity.isSignedBy(
                            authority,
                            claim.getBytes(UTF_8),
                            Base64.getDecoder().decode(proof));
        } catch (GeneralSecurityException | IllegalArgumentException malformed) {
            return false;
        }
    }

    SSLContext sslContext() {
        try {
            SSLContext context = SSLContext.getInstance(TLS_VERSION);
            context.init(new KeyManager[] {presented}, new TrustManager[] {trust}, null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This Java runtime cannot do " + TLS_VERSION, e);
        }
    }

    private KeyAndChain withAuthority(Identity identity) {
        return new KeyAndChain(identity.key(), List.of(identity.certificate(), authority));
    }

    private static boolean isCurrent(X509Certificate certificate, String nodeName, Instant now) {
        return Subject.of(certificate).name().equals(nodeName)
                && certificate.getNotBefore().toInstant().isBefore(now)
                && certificate.getNotAfter().toInstant().isAfter(now.plus(RENEWAL_MARGIN));
    }

    private static void checkIssued(Identity identity, X509Certificate authority, KeyFiles files, Path file) {
        try {
            identity.certificate().verify(authority.getPublicKey());
        } catch (GeneralSecurityException e) {
            throw files.unusable(
                    file,
                    "is damaged: its certificate was not signed by the key in "
                            + files.authorityFile().getFileName());
        }
    }
}
