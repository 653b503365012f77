package io.berth.verticles.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Text;
import io.berth.api.bus.LogCopied;
import io.berth.api.bus.LogCopy;
import io.berth.api.bus.LogRead;
import io.berth.api.bus.ReadLog;
import io.berth.api.records.AttemptId;
import io.berth.api.v1.LogStream;
import io.berth.config.Home;
import io.berth.config.PrivateFiles;
import io.berth.config.Settings;
import io.berth.config.Sizes;
import io.berth.hardware.DiskSpace;
import io.berth.runner.logs.LogFiles;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The copies of pilots' logs on the disk of their pool's node. Each pilot writes to a folder of its own, and a reader
 * looks only in that of the pilot which the records name, so none can touch another's. Every method blocks.
 *
 * @param longestBytes of one copy
 */
record LogCopies(Path root, DiskSpace space, long longestBytes) {
    private static final long LONGEST_MB = 1024;

    /** Copying stops before the disk is so full that the node itself would stop. */
    private static final long HEADROOM_MB = 64;

    private static final Pattern NAME = Pattern.compile("\\w[\\w.-]*");

    static LogCopies in(Home home, Settings settings) {
        return new LogCopies(
                home.pilotLogs(),
                new DiskSpace(home.directory(), settings.minFreeDiskMb() + HEADROOM_MB),
                LONGEST_MB << 20);
    }

    LogRead read(String pilot, ReadLog request) throws IOException {
        return of(pilot).read(request);
    }

    /** Writing the same pieces again is harmless. */
    LogCopied write(String pilot, LogCopy log) throws IOException {
        if (space.shortage().isPresent()) {
            throw new BerthException(ErrorCode.DISK_FULL, "the disk of the pool's node is nearly full.");
        }
        LogFiles logs = of(pilot);
        LogCopied copied = LogCopied.newBuilder()
                .setStdoutOffset(write(logs.path(log.getId(), LogStream.STDOUT), log.getStdout(), log.getLast()))
                .setStderrOffset(write(logs.path(log.getId(), LogStream.STDERR), log.getStderr(), log.getLast()))
                .build();
        if (log.getLast()) {
            logs.markEnded(log.getId(), Instant.now());
        }
        return copied;
    }

    /** Also removes the folders that this leaves empty. */
    void expire(Instant before, Set<AttemptId> keep) throws IOException {
        if (!Files.isDirectory(root)) {
            return;
        }
        try (DirectoryStream<Path> pilots = Files.newDirectoryStream(root, Files::isDirectory)) {
            for (Path folder : pilots) {
                new LogFiles(folder).expire(before, keep);
                try {
                    Files.delete(folder);
                } catch (DirectoryNotEmptyException stillInUse) {
                    // It holds younger logs.
                }
            }
        }
    }

    private LogFiles of(String pilot) {
        if (!NAME.matcher(pilot).matches()) {
            throw new BerthException(ErrorCode.BAD_REQUEST, "'" + Text.abbreviate(pilot, 64) + "' is no pilot's name.");
        }
        return new LogFiles(root.resolve(pilot));
    }

    /** Returns where the next piece is to begin. */
    private long write(Path file, LogRead.Piece piece, boolean last) throws IOException {
        long offset = piece.getOffset();
        long end = offset + piece.getData().size();
        if (offset < 0 || end < 0 || end > piece.getSize()) {
            throw new BerthException(ErrorCode.BAD_REQUEST, "a piece lies outside its log.");
        }
        PrivateFiles.createDirectory(Objects.requireNonNull(file.getParent()));
        try (RandomAccessFile copy = new RandomAccessFile(file.toFile(), "rw")) {
            if (Math.min(offset, longestBytes) > copy.length()) {
                return copy.length();
            }
            if (offset <= longestBytes) {
                // The job has truncated its log.
                if (piece.getSize() < copy.length()) {
                    copy.setLength(offset);
                }
                copy.seek(offset);
                copy.write(piece.getData().toByteArray(), 0, (int) (Math.min(end, longestBytes) - offset));
                if (end > longestBytes) {
                    copy.write(cutNotice().getBytes(UTF_8));
                }
            }
            if (last) {
                copy.getFD().sync();
            }
        }
        return end > longestBytes ? piece.getSize() : end;
    }

    private String cutNotice() {
        return "\nberth: only the first " + Sizes.formatMebibytes(longestBytes >> 20)
                + " of a log is copied from a pilot. Use --output for longer ones.\n";
    }
}
