package io.berth.runner.os;

import io.berth.config.PrivateFiles;
import java.io.IOException;
import java.nio.file.Path;

/** All that differs between the systems that run jobs. */
public interface OperatingSystem {
    /** Differs after every boot. */
    String bootId();

    /** Creates the directory if need be, and closes it to other accounts. */
    default void makePrivate(Path directory) throws IOException {
        PrivateFiles.createDirectory(directory);
        PrivateFiles.restrict(directory);
    }

    Transport transport(Path directory);

    /** Cuts this process loose from its terminal and lets it start jobs. Only a supervisor calls it, once. */
    Processes becomeSupervisor(Path directory) throws IOException;
}
