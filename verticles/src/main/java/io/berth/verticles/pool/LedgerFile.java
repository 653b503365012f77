package io.berth.verticles.pool;

import io.berth.api.records.PilotRecord;
import io.berth.api.records.PoolLedger;
import io.berth.api.v1.Pilot.Stage;
import io.berth.config.ConfigException;
import io.berth.config.PrivateFiles;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** A pool's ledger on the disk. It belongs to one event loop, and writes off it, in order. */
final class LedgerFile {
    private static final Pattern NAME = Pattern.compile("\\w[\\w.-]*");

    private final Context context;
    private final Path file;
    private PoolLedger latest = PoolLedger.getDefaultInstance();
    private Future<Void> written = Future.succeededFuture();

    LedgerFile(Context context, Path file) {
        this.context = context;
        this.file = file;
    }

    /** It blocks. A file that cannot be read is refused, since starting without it would double the pilots. */
    PoolLedger read() {
        try {
            return parse(Files.readAllBytes(file));
        } catch (NoSuchFileException none) {
            return PoolLedger.getDefaultInstance();
        } catch (IOException failure) {
            throw ConfigException.cannot(
                    "read " + file,
                    failure,
                    "If it is damaged, cancel the pool's pilots in the batch system and remove the file.");
        }
    }

    /** Completes when this ledger is on the disk. */
    Future<Void> write(PoolLedger ledger) {
        if (!ledger.equals(latest) || written.failed()) {
            latest = ledger;
            written = context.executeBlocking(() -> {
                PrivateFiles.writeAtomically(file, ledger.toByteArray());
                return null;
            });
        }
        return written;
    }

    /** The digest is written last, so a ledger that was cut short between two pilots lacks it. */
    static PoolLedger parse(byte[] bytes) throws IOException {
        PoolLedger ledger = PoolLedger.parseFrom(bytes);
        if (ledger.getSettingsDigest().isEmpty()
                || !ledger.getPilotsList().stream().allMatch(LedgerFile::isWhole)
                || ledger.getFailures().getPilots() < 0
                || ledger.getFailures().getSubmissions() < 0) {
            throw new IOException("it is not a whole ledger");
        }
        return ledger;
    }

    /** A pilot's files are named after it. */
    private static boolean isWhole(PilotRecord pilot) {
        return NAME.matcher(pilot.getName()).matches()
                && pilot.getStage() != Stage.UNRECOGNIZED
                && pilot.getStageValue() > 0;
    }
}
