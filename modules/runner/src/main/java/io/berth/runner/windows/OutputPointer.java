package io.berth.runner.windows;

import io.berth.api.records.AttemptId;
import io.berth.runner.logs.LogLinks;
import io.berth.runner.os.StartException;
import io.berth.runner.wire.ProcessSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The file that a job named for both of its streams. A link needs a privilege here, so a pointer leads to it. */
final class OutputPointer {
    private final AttemptId id;
    private final Path file;
    private final boolean sharedByAttempts;
    private final Path log;

    OutputPointer(ProcessSpec spec) throws StartException {
        this.id = spec.getId();
        this.file = Unicode.absolutePath(spec.getOutput().getPath(), "the output");
        this.sharedByAttempts = spec.getOutput().getSharedByAttempts();
        this.log = Path.of(spec.getStdoutPath());
    }

    /** Returns the handle. The log's folder must exist. */
    long create() throws StartException {
        long handle = Win32.NO_HANDLE;
        try {
            if (sharedByAttempts && id.getNumber() > 1 && Files.isRegularFile(file)) {
                setAsideEarlierAttempt();
            }
            handle = JobStreams.create(file);
            // Only now, or a follower could read what the file held before.
            LogLinks.point(log, List.of(file));
            return handle;
        } catch (IOException e) {
            if (handle != Win32.NO_HANDLE) {
                Win32.CloseHandle(handle);
            }
            throw StartException.ofJob(
                    "cannot create the output " + StartException.quote(file.toString()) + ": " + e.getMessage());
        }
    }

    private void setAsideEarlierAttempt() throws IOException {
        int writer = LogLinks.lastWriter(log, id, this::leadsToFile);
        Path aside = Path.of(file + ".attempt-" + writer);
        Path writersLog = LogLinks.ofAttempt(log, id, writer);
        // One left by another job would be taken for the renamed file.
        Files.deleteIfExists(aside);
        if (leadsToFile(writersLog)) {
            LogLinks.point(writersLog, List.of(aside, file));
            Files.move(file, aside);
            LogLinks.point(writersLog, List.of(aside));
        } else {
            Files.move(file, aside);
        }
    }

    private boolean leadsToFile(Path earlierLog) {
        try {
            return LogLinks.pointedTo(earlierLog).equals(List.of(file));
        } catch (IOException unreadable) {
            return false;
        }
    }
}
