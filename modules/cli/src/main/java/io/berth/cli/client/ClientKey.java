package io.berth.cli.client;

import io.berth.config.PemFiles;
import java.net.Socket;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.X509ExtendedKeyManager;
import org.jspecify.annotations.Nullable;

/** Offers the login's certificate to any node that asks, and remembers whether one did. */
final class ClientKey extends X509ExtendedKeyManager {
    private static final String ALIAS = "own";

    private final Optional<PemFiles.KeyAndChain> identity;
    private volatile boolean asked;

    ClientKey(Optional<PemFiles.KeyAndChain> identity) {
        this.identity = identity;
    }

    boolean wasOffered() {
        return asked && identity.isPresent();
    }

    boolean wasMissed() {
        return asked && identity.isEmpty();
    }

    @Override
    public @Nullable String chooseClientAlias(String[] keyTypes, Principal[] issuers, Socket socket) {
        asked = true;
        return identity.filter(own -> List.of(keyTypes).contains(own.key().getAlgorithm()))
                .map(own -> ALIAS)
                .orElse(null);
    }

    @Override
    public X509Certificate[] getCertificateChain(String alias) {
        return identity.orElseThrow().chain().toArray(X509Certificate[]::new);
    }

    @Override
    public PrivateKey getPrivateKey(String alias) {
        return identity.orElseThrow().key();
    }

    @Override
    public String[] getClientAliases(String keyType, Principal[] issuers) {
        return identity.isPresent() ? new String[] {ALIAS} : new String[0];
    }

    @Override
    public String[] getServerAliases(String keyType, Principal[] issuers) {
        return new String[0];
    }

    @Override
    public @Nullable String chooseServerAlias(String keyType, Principal[] issuers, Socket socket) {
        return null;
    }
}
