package io.berth.cluster;

import java.security.cert.X509Certificate;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.naming.ldap.Rdn;
import javax.security.auth.x500.X500Principal;

/**
 * Whom a certificate of the cluster's authority is for.
 *
 * @param generation that of the {@link Revocations} which its issuer knew
 */
record Subject(Kind kind, String name, long generation) {
    enum Kind {
        MASTER,
        WORKER,
        /** Shared by every worker that joins with one invite, until each has its own. */
        INVITE
    }

    /** No node's name has a space. */
    private static final String INVITE_PREFIX = "invite ";

    private static final Pattern WORKERS = Pattern.compile("CN=([^,]+)(?:,OU=generation ([0-9]{1,18}))?,OU=worker");

    static Subject master(String name) {
        return new Subject(Kind.MASTER, name, 0);
    }

    static Subject worker(String name, long generation) {
        return new Subject(Kind.WORKER, name, generation);
    }

    static Subject newInvite(long generation) {
        return new Subject(Kind.INVITE, INVITE_PREFIX + UUID.randomUUID(), generation);
    }

    static Subject of(X509Certificate certificate) {
        String text = certificate.getSubjectX500Principal().getName();
        Matcher worker = WORKERS.matcher(text);
        if (!worker.matches()) {
            return master(text.replaceAll("^CN=|,OU=both$", ""));
        }
        return new Subject(
                worker.group(1).startsWith(INVITE_PREFIX) ? Kind.INVITE : Kind.WORKER,
                worker.group(1),
                worker.group(2) == null ? 0 : Long.parseLong(worker.group(2)));
    }

    X500Principal principal() {
        return new X500Principal("CN=" + Rdn.escapeValue(name)
                + (kind == Kind.MASTER ? ",OU=both" : ",OU=generation " + generation + ",OU=worker"));
    }
}
