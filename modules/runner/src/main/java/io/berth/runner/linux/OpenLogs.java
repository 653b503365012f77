package io.berth.runner.linux;

import com.google.protobuf.ByteString;
import io.berth.runner.wire.ProcessSpec;
import java.io.File;
import java.nio.charset.Charset;

/** The descriptors that become a job's stdout and stderr. */
record OpenLogs(int stdout, int stderr) implements AutoCloseable {
    private static final int FLAGS = LibC.O_WRONLY | LibC.O_CREAT | LibC.O_TRUNC | LibC.O_APPEND | LibC.O_CLOEXEC;
    private static final int OWNER_ONLY = 0600;
    private static final long MIN_FREE_BYTES = 1 << 20;

    /** How Java spells file names, so that the daemon finds the logs where it asked for them. */
    private static final Charset FILE_NAMES = Charset.forName(System.getProperty("sun.jnu.encoding"));

    static OpenLogs create(ProcessSpec spec) throws StartException {
        int stdout = create(spec.getStdoutPath());
        try {
            requireRoom(new File(spec.getStdoutPath()));
            return new OpenLogs(stdout, create(spec.getStderrPath()));
        } catch (StartException e) {
            LibC.close(stdout);
            throw e;
        }
    }

    @Override
    public void close() {
        LibC.close(stdout);
        LibC.close(stderr);
    }

    private static int create(String name) throws StartException {
        ByteString path = ByteString.copyFrom(name, FILE_NAMES);
        int descriptor = LibC.open(LibC.terminated(path), FLAGS, OWNER_ONLY);
        int error = Errno.of(descriptor);
        if (error == Errno.ENOENT) {
            error = BytePaths.makeParents(path);
            if (error == 0) {
                descriptor = LibC.open(LibC.terminated(path), FLAGS, OWNER_ONLY);
                error = Errno.of(descriptor);
            }
        }
        if (error != 0) {
            throw StartException.ofNode(
                    "cannot create the log " + BytePaths.quote(path) + ": " + Errno.describe(error));
        }
        return descriptor;
    }

    /** A full disk still takes an empty file, and the job would then fail at its first line of output. */
    private static void requireRoom(File log) throws StartException {
        // Some file systems report no sizes at all.
        if (log.getUsableSpace() < MIN_FREE_BYTES && log.getTotalSpace() > 0) {
            throw StartException.ofNode("the disk that holds '" + log.getParent() + "' is full");
        }
    }
}
