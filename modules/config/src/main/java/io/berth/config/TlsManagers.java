package io.berth.config;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.TrustManagerFactory;

/** The JDK's key and trust managers, from keys and certificates that are already in memory. */
public final class TlsManagers {
    private static final char[] NO_PASSWORD = {};

    private TlsManagers() {}

    public static KeyManagerFactory presenting(PemFiles.KeyAndChain identity) {
        try {
            KeyStore store = emptyStore();
            store.setKeyEntry(
                    "own", identity.key(), NO_PASSWORD, identity.chain().toArray(X509Certificate[]::new));
            KeyManagerFactory factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            factory.init(store, NO_PASSWORD);
            return factory;
        } catch (GeneralSecurityException | IOException e) {
            throw new ConfigException("Cannot use the certificate of " + identity + ": " + e.getMessage(), e);
        }
    }

    /** With no authorities, those of the Java runtime, which are usually the system's. */
    public static TrustManagerFactory trusting(List<X509Certificate> authorities) {
        try {
            KeyStore store = emptyStore();
            for (X509Certificate authority : authorities) {
                store.setCertificateEntry("authority-" + store.size(), authority);
            }
            TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
            factory.init(authorities.isEmpty() ? null : store);
            return factory;
        } catch (GeneralSecurityException | IOException e) {
            throw new ConfigException("Cannot load the trusted certificates: " + e.getMessage(), e);
        }
    }

    // The store never leaves memory, and PKCS12 would spend start-up time on deriving a key to protect it.
    private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        return store;
    }
}
