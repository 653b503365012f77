package io.berth.main.doctor;

import io.berth.config.Home;
import io.berth.config.Settings;
import io.berth.config.Sizes;
import io.berth.hardware.DiskSpace;
import io.berth.store.DatabaseHeader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Whether the home's disk has room and can be trusted, and whether this release can read the database. */
final class DiskCheck {
    private static final Pattern IN_MEMORY = Pattern.compile("tmpfs|ramfs");
    private static final Pattern REMOTE =
            Pattern.compile("nfs4?|cifs|smb.*|lustre|gpfs|beegfs|ceph|afs|fuse\\.(sshfs|glusterfs)");

    /** A warning comes at this many times min_free_disk. */
    private static final int MARGIN = 4;

    private DiskCheck() {}

    static List<Finding> run(Situation situation) {
        return situation.withSettings(settings -> {
            List<Finding> findings = new ArrayList<>(List.of(space(situation, settings)));
            try {
                ofKind(
                                situation.home(),
                                Files.getFileStore(situation.nearestFolder()).type())
                        .ifPresent(findings::add);
            } catch (IOException unlisted) {
                findings.addAll(Finding.skipped("The kind of disk is unknown: " + unlisted.getMessage()));
            }
            if (settings.membership().role().isMaster()
                    && Files.exists(situation.home().database())) {
                findings.addAll(database(situation.home().database()));
            }
            return findings;
        });
    }

    private static Finding space(Situation situation, Settings settings) {
        Path folder = situation.nearestFolder();
        long freeMb = folder.toFile().getUsableSpace() >> 20;
        String fix =
                "Free some space; `du -sh " + Situation.quote(situation.home().directory())
                        + "/*` shows Berth's part, which a shorter keep_logs or keep_history lessens.";
        String detail = Sizes.formatMebibytes(freeMb) + " is free for " + situation.home() + ", and min_free_disk is "
                + Sizes.formatMebibytes(settings.minFreeDiskMb()) + ".";
        if (new DiskSpace(folder, settings.minFreeDiskMb()).shortage().isPresent()) {
            return Finding.failed(detail + " No job can start.", fix);
        }
        return freeMb / MARGIN < settings.minFreeDiskMb() ? Finding.warning(detail, fix) : Finding.ok(detail);
    }

    static Optional<Finding> ofKind(Home home, String type) {
        String fix =
                "With the node stopped and no job running, move it to a local disk, and set BERTH_HOME to the new place.";
        if (IN_MEMORY.matcher(type).matches()) {
            return Optional.of(Finding.warning(
                    home + " is on " + type + ", so a reboot loses the queue, the keys and the logs.", fix));
        }
        return REMOTE.matcher(type).matches()
                ? Optional.of(Finding.warning(
                        home + " is on " + type
                                + ". The database's locks are not safe there, and two machines could share the home.",
                        fix))
                : Optional.empty();
    }

    private static List<Finding> database(Path file) {
        Optional<DatabaseHeader> header;
        try {
            header = DatabaseHeader.of(file).filter(DatabaseHeader::isBerths);
        } catch (IOException unreadable) {
            return Finding.skipped(file + " cannot be read.");
        }
        if (header.isEmpty()) {
            return List.of(
                    Finding.failed(
                            file + " is damaged, or not Berth's.",
                            "Bring a backup back: `berth restore FILE`. On one of several masters, move it aside, and the others refill it."));
        }
        int format = header.get().format();
        String detail = "The database has format " + format;
        return List.of(
                format <= DatabaseHeader.NEWEST_FORMAT
                        ? Finding.ok(detail + ", which this release reads.")
                        : Finding.failed(
                                detail + ", and this release reads up to " + DatabaseHeader.NEWEST_FORMAT + ".",
                                "Install the newer Berth that wrote it."));
    }
}
