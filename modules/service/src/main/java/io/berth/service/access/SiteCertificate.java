package io.berth.service.access;

import io.berth.cluster.RenewableKey;
import io.berth.config.PemFiles;
import io.berth.config.PemFiles.KeyAndChain;
import io.vertx.core.net.KeyCertOptions;
import java.nio.file.Path;
import java.time.Instant;

/** The site's own certificate for the API's ports, which someone else renews in its files. Safe on any thread. */
public final class SiteCertificate {
    private final Path certificateFile;
    private final Path keyFile;
    private final RenewableKey presented;
    private KeyAndChain current;

    SiteCertificate(Path certificateFile, Path keyFile) {
        this.certificateFile = certificateFile;
        this.keyFile = keyFile;
        this.current = PemFiles.keyAndChain(certificateFile, keyFile);
        this.presented = new RenewableKey(current);
    }

    /** Files that are unusable are a ConfigException, and the last good pair stays in use. It blocks. */
    public synchronized void reread() {
        current = PemFiles.keyAndChain(certificateFile, keyFile);
        presented.replace(current);
    }

    public synchronized Instant expiry() {
        return current.chain().get(0).getNotAfter().toInstant();
    }

    KeyCertOptions keyCertOptions() {
        return KeyCertOptions.wrap(presented);
    }
}
