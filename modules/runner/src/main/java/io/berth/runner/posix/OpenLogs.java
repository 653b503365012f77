package io.berth.runner.posix;

import com.google.protobuf.ByteString;
import io.berth.runner.os.LogSpace;
import io.berth.runner.os.StartException;
import io.berth.runner.wire.ProcessSpec;
import java.io.File;
import java.nio.file.Path;

/** The descriptors that become a job's stdout and stderr. They are the same if the job named one output for both. */
public record OpenLogs(int stdout, int stderr) implements AutoCloseable {
    static final int FLAGS = LibC.O_WRONLY | LibC.O_CREAT | LibC.O_TRUNC | LibC.O_APPEND | LibC.O_CLOEXEC;

    private static final int OWNER_ONLY = 0600;

    public static OpenLogs create(ProcessSpec spec) throws StartException {
        // Also beside an output, where it stays empty and bears the date by which the attempt's logs expire.
        int stderr = create(spec.getStderrPath());
        try {
            LogSpace.require(new File(spec.getStderrPath()));
            if (spec.hasErrorOutput()) {
                int named = new UserOutput(spec.getId(), spec.getErrorOutput(), spec.getStderrPath()).open();
                LibC.close(stderr);
                stderr = named;
            }
            if (!spec.hasOutput()) {
                return new OpenLogs(create(spec.getStdoutPath()), stderr);
            }
            int stdout = new UserOutput(spec.getId(), spec.getOutput(), spec.getStdoutPath()).open();
            if (spec.hasErrorOutput() || spec.getOutput().getStdoutOnly()) {
                return new OpenLogs(stdout, stderr);
            }
            LibC.close(stderr);
            return new OpenLogs(stdout, stdout);
        } catch (StartException e) {
            LibC.close(stderr);
            throw e;
        }
    }

    @Override
    public void close() {
        LibC.close(stdout);
        if (stderr != stdout) {
            LibC.close(stderr);
        }
    }

    private static int create(String name) throws StartException {
        ByteString path = BytePaths.of(Path.of(name));
        int descriptor = BytePaths.create(path, FLAGS, OWNER_ONLY, BytePaths.PRIVATE_FOLDER);
        if (descriptor < 0) {
            throw StartException.ofNode(
                    "cannot create the log " + BytePaths.quote(path) + ": " + Errno.describe(-descriptor));
        }
        return descriptor;
    }
}
