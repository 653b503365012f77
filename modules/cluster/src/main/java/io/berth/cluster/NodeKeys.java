package io.berth.cluster;

import static java.nio.charset.StandardCharsets.US_ASCII;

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
import java.util.Optional;
import javax.naming.ldap.Rdn;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import javax.security.auth.x500.X500Principal;

/**
 * What a node proves itself with, and the one authority that it trusts. The certificate's subject is
 * {@code CN=name,OU=role}. Immutable.
 */
public final class NodeKeys {
    static final String TLS_VERSION = "TLSv1.3";

    private static final String AUTHORITY_FILE = "ca.pem";
    private static final String NODE_FILE = "node.pem";
    private static final String ROLE = "both";
    private static final int MAX_FILE_BYTES = 64 << 10;

    /** A certificate is renewed only at a start, so this has to exceed any daemon's uptime. */
    private static final Duration RENEWAL_MARGIN = Duration.ofDays(3 * 365);

    private final Identity node;
    private final X509Certificate authority;
    private final String authorityPem;

    private NodeKeys(Identity node, Identity authority) {
        this.node = node;
        this.authority = authority.certificate();
        this.authorityPem = authority.certificatePem();
    }

    /**
     * Creates what is missing, and reissues the node's certificate if it has another name or is near its end. A damaged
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
        Optional<Identity> existing = read(nodeFile);
        Identity authority = read(authorityFile).orElseGet(() -> {
            // The authority is written first, so this is no interrupted first start.
            if (existing.isPresent()) {
                throw unusable(authorityFile, "is missing");
            }
            return write(authorityFile, Certificates.newAuthority(now));
        });
        checkIssued(authority, authority, authorityFile);
        existing.ifPresent(identity -> checkIssued(identity, authority, nodeFile));

        X500Principal subject = new X500Principal("CN=" + Rdn.escapeValue(nodeName) + ",OU=" + ROLE);
        Identity node = existing.filter(identity -> isCurrent(identity.certificate(), subject, now))
                .orElseGet(() -> write(nodeFile, Certificates.newNode(subject, authority, now)));
        return new NodeKeys(node, authority);
    }

    public String authorityPem() {
        return authorityPem;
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
        return new PemTrustOptions().addCertValue(Buffer.buffer(authorityPem));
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

    private static void checkIssued(Identity identity, Identity authority, Path file) {
        try {
            identity.certificate().verify(authority.certificate().getPublicKey());
        } catch (GeneralSecurityException e) {
            throw unusable(file, "is damaged: its certificate was not signed by the key in " + AUTHORITY_FILE);
        }
    }

    private static Optional<Identity> read(Path file) {
        try (InputStream content = Files.newInputStream(file)) {
            return Optional.of(Identity.fromPem(new String(content.readNBytes(MAX_FILE_BYTES), US_ASCII)));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw ConfigException.cannot("read " + file, e, "Start Berth as the account that owns it.");
        } catch (GeneralSecurityException e) {
            throw unusable(file, "is damaged: " + e.getMessage());
        }
    }

    private static Identity write(Path file, Identity identity) {
        PrivateFiles.writeAtomically(file, (identity.certificatePem() + identity.keyPem()).getBytes(US_ASCII));
        return identity;
    }

    private static ConfigException unusable(Path file, String fault) {
        return new ConfigException(file + " " + fault + ". Restore it from a backup, or move " + file.getParent()
                + " away to have new keys made; no job is lost by that.");
    }
}
