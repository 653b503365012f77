package io.berth.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.berth.config.ConfigException;
import io.berth.config.PilotSize;
import io.berth.config.PoolSettings;
import io.berth.config.PrivateFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs pilots as batch jobs. Each has a directory of its own, on a file system that the compute nodes share. */
final class BatchLauncher implements PilotLauncher {
    private static final Logger LOG = LoggerFactory.getLogger(BatchLauncher.class);

    /** What the batch system itself has to say, such as that it ended the job. */
    private static final String BATCH_LOG = "batch.log";

    /** Says that there is no batch job to look for, on a machine that may lack the commands to look with as well. */
    private static final String NEVER_SUBMITTED = "never-submitted";

    private final PoolSettings pool;
    private final BatchSystem system;
    private final Path directory;
    private final PilotJar jar;

    BatchLauncher(PoolSettings pool, BatchSystem system, Path directory, PilotJar jar) {
        this.pool = pool;
        this.system = system;
        this.directory = directory.toAbsolutePath();
        this.jar = jar;
    }

    @Override
    public String start(String name, byte[] ticket, List<Handle> others) throws BatchException {
        Path own = directoryOf(name);
        Path script = own.resolve(PilotScript.FILE);
        try {
            PrivateFiles.createDirectory(own);
            if (!Files.getOwner(directory).equals(Files.getOwner(own))) {
                throw new BatchException(
                        directory + " belongs to another account, which could replace Berth's jar there");
            }
            String jarName = copyJar(others.isEmpty());
            PrivateFiles.writeAtomically(own.resolve(PilotScript.TICKET), ticket);
            Files.writeString(
                    script,
                    PilotScript.text(pool.start(), system.directives(request()), Shell.quote(own.toString()), jarName));
        } catch (IOException | ConfigException e) {
            throw new BatchException("the pilot's files cannot be written in " + directory + ": " + e, e);
        }
        try {
            return system.submit(jobName(name), script, BATCH_LOG);
        } catch (NotRunException notRun) {
            try {
                Files.createFile(own.resolve(NEVER_SUBMITTED));
            } catch (IOException e) {
                notRun.addSuppressed(e);
            }
            throw notRun;
        }
    }

    @Override
    public Map<String, Sighting> look(List<Handle> pilots) throws BatchException {
        Map<String, String> idsByName = new LinkedHashMap<>();
        pilots.stream().filter(this::mayExist).forEach(pilot -> idsByName.put(jobName(pilot.name()), pilot.batchId()));
        Map<String, BatchJob> jobs = system.find(idsByName);
        Map<String, Sighting> sightings = new LinkedHashMap<>();
        for (Handle pilot : pilots) {
            BatchJob job = jobs.getOrDefault(jobName(pilot.name()), BatchJob.forgotten(""));
            sightings.put(pilot.name(), new Sighting(job.id(), job.state()));
        }
        return sightings;
    }

    @Override
    public void cancel(Handle pilot) throws BatchException {
        if (!pilot.batchId().isEmpty()) {
            system.cancel(pilot.batchId());
        } else if (mayExist(pilot)) {
            for (BatchJob job : system.named(jobName(pilot.name()))) {
                system.cancel(job.id());
            }
        }
    }

    @Override
    public String bury(Handle pilot) {
        Path own = directoryOf(pilot.name());
        String printed = tail(own.resolve(BATCH_LOG)) + "\n" + tail(own.resolve(PilotScript.LOG));
        try {
            Files.deleteIfExists(own.resolve(PilotScript.TICKET));
            deleteTree(own);
        } catch (IOException | UncheckedIOException e) {
            LOG.warn("{} could not be removed: {}", own, e.toString());
        }
        return Excerpts.lastLines(printed);
    }

    private boolean mayExist(Handle pilot) {
        return !pilot.batchId().isEmpty()
                || !Files.exists(directoryOf(pilot.name()).resolve(NEVER_SUBMITTED));
    }

    private BatchRequest request() {
        PilotSize size = pool.size();
        return new BatchRequest(
                size.cpus().orElse(1),
                size.memoryMb(),
                size.gpus().map(List::size).orElse(0),
                size.walltime(),
                "");
    }

    private Path directoryOf(String name) {
        return directory.resolve(PilotScript.checkedName(name));
    }

    private static String jobName(String pilotName) {
        return "berth-" + pilotName;
    }

    private String copyJar(boolean noneInUse) throws IOException {
        String name = jar.copyName();
        Path copy = directory.resolve(name);
        if (Files.notExists(copy)) {
            Path partial = directory.resolve(name + ".partial");
            Files.copy(jar.file(), partial, StandardCopyOption.REPLACE_EXISTING);
            Files.move(partial, copy, StandardCopyOption.ATOMIC_MOVE);
        }
        if (noneInUse) {
            try (DirectoryStream<Path> copies = Files.newDirectoryStream(directory, PilotJar.COPIES + "*")) {
                for (Path other : copies) {
                    if (!other.equals(copy)) {
                        Files.deleteIfExists(other);
                    }
                }
            }
        }
        return name;
    }

    private static String tail(Path log) {
        try (InputStream content = Files.newInputStream(log)) {
            content.skipNBytes(Math.max(0, Files.size(log) - Excerpts.TAIL_BYTES));
            return new String(content.readNBytes(Excerpts.TAIL_BYTES), UTF_8);
        } catch (IOException neverWritten) {
            return "";
        }
    }

    private static void deleteTree(Path top) throws IOException {
        if (Files.isDirectory(top, LinkOption.NOFOLLOW_LINKS)) {
            try (DirectoryStream<Path> entries = Files.newDirectoryStream(top)) {
                for (Path entry : entries) {
                    deleteTree(entry);
                }
            }
        }
        Files.deleteIfExists(top);
    }
}
