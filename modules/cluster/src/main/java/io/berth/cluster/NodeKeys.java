package io.berth.cluster;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.berth.config.ConfigException;
import io.berth.config.PrivateFiles;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.PemTrustOptions;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Optional;
import javax.naming.ldap.Rdn;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import javax.security.auth.x500.X500Principal;

/**
 * What a node proves itself with, and the one authority that it trusts. The certificate's subject is
 * {@code CN=name,OU=role}. A master holds the authority's key, and a worker only its certificate. Immutable.
 */
public final class NodeKeys {
    static final String TLS_VERSION = "TLSv1.3";

    static final String AUTHORITY_FILE = "ca.pem";
    static final String NODE_FILE = "node.pem";

    /** Present from the making of the authority until its cluster's first database exists. */
    private static final String FOUNDER_FILE = "founder";

    private static final String ROLE = "both";
    private static final int MAX_FILE_BYTES = 64 << 10;

    /** A certificate is renewed only at a start, so this has to exceed any daemon's uptime. */
    private static final Duration RENEWAL_MARGIN = Duration.ofDays(3 * 365);

    private final Identity node;
    private final X509Certificate authority;
    private final Optional<Identity> signer;

    private NodeKeys(Identity node, X509Certificate authority, Optional<Identity> signer) {
        this.node = node;
        this.authority = authority;
        this.signer = signer;
    }

    /** For a worker, which can neither make nor renew its own. */
    public static NodeKeys load(Path directory) {
        Path authorityFile = directory.resolve(AUTHORITY_FILE);
        Path nodeFile = directory.resolve(NODE_FILE);
        Identity node = read(nodeFile, Identity::fromPem)
                .orElseThrow(
                        () -> new ConfigException(
                                "A worker needs a certificate from its cluster, and " + directory
                                        + " has none. Give the master a bind_addr, run `berth nodes invite` there, and `berth setup --join` here."));
        X509Certificate authority = read(authorityFile, Identity::certificateFromPem)
                .orElseThrow(() -> unusable(authorityFile, "is missing"));
        checkIssued(node, authority, nodeFile);
        return new NodeKeys(node, authority, Optional.empty());
    }

    /** Whether this home made its own authority, and has yet to make the cluster's first database. */
    public static boolean isFounding(Path directory) {
        return Files.exists(directory.resolve(FOUNDER_FILE));
    }

    public static void markFounding(Path directory) {
        PrivateFiles.writeAtomically(directory.resolve(FOUNDER_FILE), new byte[0]);
    }

    public static boolean holdsAuthorityKey(Path directory) {
        return read(directory.resolve(AUTHORITY_FILE), pem -> pem.contains("PRIVATE KEY"))
                .orElse(false);
    }

    public static void markFounded(Path directory) {
        try {
            Files.deleteIfExists(directory.resolve(FOUNDER_FILE));
        } catch (IOException e) {
            throw ConfigException.cannot("change " + directory, e, "Check its permissions.");
        }
    }

    /**
     * For a master. Creates what is missing, and reissues the node's certificate if it has another name or is near its end. A damaged
     * file is a {@link ConfigException} and is left as it is. The caller holds the node's lock.
     */
    public static NodeKeys loadOrCreate(Path keysDirectory, String nodeName) {
        return loadOrCreate(keysDirectory, nodeName, Instant.now());
    }

    static NodeKeys loadOrCreate(Path directory, String nodeName, Instant now) {
        try {
            PrivateFiles.createDirectory(directory);
        } catch (IOException e) {
            throw ConfigException.cannot("create " + directory, e, "Check the permissions of Berth's home.");
        }
        Path authorityFile = directory.resolve(AUTHORITY_FILE);
        Path nodeFile = directory.resolve(NODE_FILE);
        Optional<Identity> existing = read(nodeFile, Identity::fromPem);
        if (existing.filter(identity -> identity.toString().endsWith(Invite.WORKER_UNIT))
                .isPresent()) {
            throw new ConfigException(
                    "This node's certificate is a worker's, which does not make it a master. Set role: worker, or join with the line from `berth nodes invite --role master`.");
        }
        Identity authority = read(authorityFile, Identity::fromPem).orElseGet(() -> {
            // The authority is written first, so this is no interrupted first start.
            if (existing.isPresent()) {
                throw unusable(authorityFile, "is missing");
            }
            markFounding(directory);
            return write(authorityFile, Certificates.newAuthority(now));
        });
        checkIssued(authority, authority.certificate(), authorityFile);
        existing.ifPresent(identity -> checkIssued(identity, authority.certificate(), nodeFile));

        X500Principal subject = new X500Principal("CN=" + Rdn.escapeValue(nodeName) + ",OU=" + ROLE);
        Identity node = existing.filter(identity -> isCurrent(identity.certificate(), subject, now))
                .orElseGet(() -> write(nodeFile, Certificates.newNode(subject, authority, now)));
        return new NodeKeys(node, authority.certificate(), Optional.of(authority));
    }

    Identity signer() {
        return signer.orElseThrow(() -> new IllegalStateException("a worker has no authority's key"));
    }

    String proveMaster(String claim) {
        try {
            return Base64.getEncoder().encodeToString(signer().sign(claim.getBytes(UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This Java runtime cannot sign with the authority's key", e);
        }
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

    public String authorityPem() {
        return Identity.pemOf(authority);
    }

    public X509Certificate authority() {
        return authority;
    }

    X509Certificate certificate() {
        return node.certificate();
    }

    // PEM, because Vert.x copies the bus's options through JSON, which drops key and trust managers.
    public PemKeyCertOptions keyCertOptions() {
        return new PemKeyCertOptions()
                .addKeyValue(Buffer.buffer(node.keyPem()))
                .addCertValue(Buffer.buffer(node.certificatePem()));
    }

    PemTrustOptions trustOptions() {
        return new PemTrustOptions().addCertValue(Buffer.buffer(authorityPem()));
    }

    SSLContext sslContext() {
        try {
            // The store never leaves memory, and PKCS12 would spend start-up time on deriving a key to protect it.
            KeyStore store = KeyStore.getInstance("JKS");
            char[] noPassword = {};
            store.load(null, null);
            store.setCertificateEntry("authority", authority);
            TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
            trust.init(store);
            store.setKeyEntry("node", node.key(), noPassword, new Certificate[] {node.certificate()});
            KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            keys.init(store, noPassword);
            SSLContext context = SSLContext.getInstance(TLS_VERSION);
            context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
            return context;
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException("This Java runtime cannot do " + TLS_VERSION, e);
        }
    }

    private static boolean isCurrent(X509Certificate certificate, X500Principal subject, Instant now) {
        return certificate.getSubjectX500Principal().getName().equals(subject.getName())
                && certificate.getNotBefore().toInstant().isBefore(now)
                && certificate.getNotAfter().toInstant().isAfter(now.plus(RENEWAL_MARGIN));
    }

    private static void checkIssued(Identity identity, X509Certificate authority, Path file) {
        try {
            identity.certificate().verify(authority.getPublicKey());
        } catch (GeneralSecurityException e) {
            throw unusable(file, "is damaged: its certificate was not signed by the key in " + AUTHORITY_FILE);
        }
    }

    private interface PemParser<T> {
        T parse(String pem) throws GeneralSecurityException;
    }

    static Optional<X509Certificate> authorityIn(Path directory) {
        return read(directory.resolve(AUTHORITY_FILE), Identity::certificateFromPem);
    }

    private static <T> Optional<T> read(Path file, PemParser<T> parser) {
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

    private static Identity write(Path file, Identity identity) {
        PrivateFiles.writeAtomically(file, identity.pem().getBytes(US_ASCII));
        return identity;
    }

    private static ConfigException unusable(Path file, String fault) {
        return new ConfigException(
                file + " " + fault + ". Restore it from a backup, or move " + file.getParent()
                        + " away. A node that is alone then makes new keys and loses no job; one in a cluster must join again with an invite.");
    }
}
