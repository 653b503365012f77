package io.berth.cluster;

import io.berth.config.PemFiles.KeyAndChain;
import java.net.Socket;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedKeyManager;
import org.jspecify.annotations.Nullable;

/** Presents one certificate, which can be replaced while its ports listen. The JDK checks that the key's type suits. */
public final class RenewableKey extends X509ExtendedKeyManager {
    /** A handshake asks for the alias, the key and the chain in turn, and a renewal may come in between. */
    private record Versions(int number, KeyAndChain current, KeyAndChain previous) {
        String alias() {
            return Integer.toString(number);
        }

        KeyAndChain called(String alias) {
            return alias.equals(alias()) ? current : previous;
        }
    }

    private volatile Versions versions;

    public RenewableKey(KeyAndChain first) {
        versions = new Versions(0, first, first);
    }

    public synchronized void replace(KeyAndChain next) {
        versions = new Versions(versions.number() + 1, next, versions.current());
    }

    @Override
    public PrivateKey getPrivateKey(String alias) {
        return versions.called(alias).key();
    }

    @Override
    public X509Certificate[] getCertificateChain(String alias) {
        return versions.called(alias).chain().toArray(X509Certificate[]::new);
    }

    @Override
    public String[] getClientAliases(String keyType, Principal @Nullable [] issuers) {
        return new String[] {versions.alias()};
    }

    @Override
    public String[] getServerAliases(String keyType, Principal @Nullable [] issuers) {
        return new String[] {versions.alias()};
    }

    @Override
    public String chooseClientAlias(String[] keyTypes, Principal @Nullable [] issuers, Socket socket) {
        return versions.alias();
    }

    @Override
    public String chooseServerAlias(String keyType, Principal @Nullable [] issuers, Socket socket) {
        return versions.alias();
    }

    @Override
    public String chooseEngineClientAlias(String[] keyTypes, Principal @Nullable [] issuers, SSLEngine engine) {
        return versions.alias();
    }

    @Override
    public String chooseEngineServerAlias(String keyType, Principal @Nullable [] issuers, SSLEngine engine) {
        return versions.alias();
    }
}
