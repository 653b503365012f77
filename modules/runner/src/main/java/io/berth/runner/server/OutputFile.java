package io.berth.runner.server;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.time.Instant;

/** The supervisor's own stdout and stderr. The file starts again when it is full. Any thread may use it. */
public final class OutputFile {
    private static final long MAX_BYTES = 1 << 20;

    private final File file;

    public OutputFile(Path directory) {
        this.file = directory.resolve("supervisor.log").toFile();
    }

    public Path path() {
        return file.toPath();
    }

    /** Discards the output if the file cannot be made, since a full disk must not keep a supervisor from starting. */
    public Redirect redirect() {
        return makeRoom() ? Redirect.appendTo(file) : Redirect.DISCARD;
    }

    void print(String message) {
        makeRoom();
        System.err.println(Instant.now() + " " + message);
    }

    private boolean makeRoom() {
        boolean append = file.length() < MAX_BYTES;
        try {
            new FileOutputStream(file, append).close();
            return true;
        } catch (IOException e) {
            return false;
        }
    }
}
