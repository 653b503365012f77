package io.berth.batch.script.step;

import io.berth.config.HostPort;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The attempt's own folder, through which the processes of one rank tell each other what they know. */
record StepFolder(Path path) {
    Meeting meeting() throws IOException {
        return Meeting.decode(Files.readAllBytes(path.resolve(Meeting.FILE)));
    }

    /** On the first node, before its script starts: where each rank takes tasks, and what the script begins with. */
    void recordStart(List<String> ports, Surroundings start) throws IOException {
        Files.write(path.resolve("ports"), Words.encode(ports));
        Files.write(path.resolve("start"), Words.encode(start.words()));
    }

    int portOf(int rank) throws IOException {
        return Words.number(Words.decode(Files.readAllBytes(path.resolve("ports"))), rank, 1, HostPort.HIGHEST_PORT);
    }

    Surroundings start() throws IOException {
        return Surroundings.of(Words.decode(Files.readAllBytes(path.resolve("start"))));
    }

    boolean isOnFirstNode() throws IOException {
        return Files.notExists(path.resolve(Meeting.FILE)) || meeting().rank() == 0;
    }
}
