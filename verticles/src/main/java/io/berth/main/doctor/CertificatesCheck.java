package io.berth.main.doctor;

import io.berth.api.Text;
import io.berth.cli.client.Login;
import io.berth.cluster.KeyFiles;
import io.berth.cluster.NodeKeys;
import io.berth.config.ApiAccess;
import io.berth.config.ConfigException;
import io.berth.config.PemFiles;
import io.berth.config.Settings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** How long the node's, the authority's, the site's and the login's certificates have left. */
final class CertificatesCheck {
    static final String JOIN = "Run `berth nodes invite > invite` on a master, and `berth setup --join invite` here.";

    private static final Duration NOTICE = Duration.ofDays(30);
    private static final Comparator<X509Certificate> BY_END = Comparator.comparing(X509Certificate::getNotAfter);

    private final Situation situation;
    private final Instant now;
    private final List<Finding> findings = new ArrayList<>();

    private CertificatesCheck(Situation situation, Instant now) {
        this.situation = situation;
        this.now = now;
    }

    static List<Finding> run(Situation situation, Instant now) {
        CertificatesCheck check = new CertificatesCheck(situation, now);
        situation.settings().ifPresent(settings -> {
            check.ofCluster(settings);
            if (settings.access().encrypts(settings.membership())) {
                check.ofSite(settings.access());
            }
        });
        situation.login().ifPresent(check::ofLogin);
        return check.findings.isEmpty() ? Finding.skipped(situation.whyNoSettings()) : check.findings;
    }

    private void ofCluster(Settings settings) {
        boolean master = settings.membership().role().isMaster();
        Path folder = situation.home().keys();
        if (master && Files.notExists(folder)) {
            findings.add(Finding.ok("The node makes its own at its first start."));
            return;
        }
        NodeKeys keys;
        try {
            keys = NodeKeys.load(folder);
            if (master && !new KeyFiles(folder).holdsAuthorityKey()) {
                findings.add(
                        Finding.failed(
                                "This node's role is " + settings.membership().role() + ", but it has a worker's keys.",
                                "`berth setup --non-interactive --role worker`, or join with an invite from `berth nodes invite --role both`."));
                return;
            }
        } catch (ConfigException unusable) {
            findings.add(Finding.failed(
                    String.valueOf(unusable.getMessage()),
                    master ? "Bring a backup back: `berth restore FILE`." : JOIN));
            return;
        }
        findings.add(ofNode(keys, master, settings.nodeName()));
        findings.add(ofCertificate(
                "The cluster's authority",
                keys.authority(),
                "On one master, `berth setup --new-authority`; then join each other node with a new invite."));
    }

    /** A master issues its own as it starts, but a worker needs one that is valid in order to ask for the next. */
    private Finding ofNode(NodeKeys keys, boolean master, String name) {
        Optional<String> refusal = keys.refusal(now);
        if (refusal.isPresent() && !master) {
            return Finding.failed(refusal.get(), JOIN);
        }
        String fix = situation.running()
                ? "`berth nodes renew " + name + "`"
                : "Start the node, which then renews it: " + situation.startCommand() + ".";
        return ofEnd("The node's certificate", keys.expiry(), fix);
    }

    private void ofSite(ApiAccess access) {
        if (!access.certFile().isEmpty()) {
            Path file = beside(access.certFile());
            ofFile(
                    "tls.cert_file, " + file + ",",
                    () -> Collections.min(
                            PemFiles.keyAndChain(file, beside(access.keyFile())).chain(), BY_END),
                    "Put a new certificate and key in its place. A running node reads them at `berth nodes renew`.");
        }
        if (!access.caFile().isEmpty()) {
            Path file = beside(access.caFile());
            ofFile(
                    "tls.ca_file, " + file + ",",
                    () -> lastOf(file),
                    "Replace it, and restart: " + situation.restartCommand() + ".");
        }
    }

    private void ofLogin(Login login) {
        login.certFile()
                .ifPresent(file -> ofFile(
                        "The login's certificate, " + file + ",",
                        () -> Collections.min(PemFiles.certificates(file), BY_END),
                        "Get a new one from your site: `berth login URL --cert-file FILE`."));
        login.caFile()
                .ifPresent(file -> ofFile(
                        "The login's authority, " + file + ",",
                        () -> lastOf(file),
                        "Get the current one from your site: `berth login URL --ca-file FILE`."));
    }

    /** Any one of a bundle of authorities will do, whereas a chain ends with its first link to expire. */
    private static X509Certificate lastOf(Path authorities) {
        return Collections.max(PemFiles.certificates(authorities), BY_END);
    }

    private Path beside(String file) {
        return situation.home().configFile().resolveSibling(file);
    }

    private void ofFile(String subject, Supplier<X509Certificate> reading, String fix) {
        try {
            findings.add(ofCertificate(subject, reading.get(), fix));
        } catch (ConfigException unusable) {
            findings.add(Finding.failed(String.valueOf(unusable.getMessage()), fix));
        }
    }

    private Finding ofCertificate(String subject, X509Certificate certificate, String fix) {
        Instant start = certificate.getNotBefore().toInstant();
        return start.isAfter(now)
                ? Finding.failed(
                        subject + " is not valid until " + Text.time(start.toEpochMilli()) + ".",
                        "This machine's clock is probably behind: `sudo timedatectl set-ntp true`.")
                : ofEnd(subject, certificate.getNotAfter().toInstant(), fix);
    }

    private Finding ofEnd(String subject, Instant end, String fix) {
        LocalDate day = LocalDate.ofInstant(end, ZoneOffset.UTC);
        if (end.isBefore(now)) {
            return Finding.failed(subject + " expired on " + day + ".", fix);
        }
        Duration left = Duration.between(now, end);
        String detail = subject + " has " + Text.count((double) left.toDays(), "day") + " left, until " + day + ".";
        return left.compareTo(NOTICE) < 0 ? Finding.warning(detail, fix) : Finding.ok(detail);
    }
}
