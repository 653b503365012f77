package io.berth.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.berth.api.Text;
import io.berth.config.ConfigException;
import io.berth.config.Durations;
import io.berth.config.PoolSettings;
import io.berth.config.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs one pilot on each of a list of hosts. A batch id is {@code HOST:PID}. The host is noted on disk before a pilot
 * is started there, so that one whose start was cut short is found.
 */
final class SshLauncher implements PilotLauncher {
    private static final Logger LOG = LoggerFactory.getLogger(SshLauncher.class);

    /** After this no further host is tried. The next start goes on from there. */
    private static final Duration SEARCH_TIME = Duration.ofMinutes(1);

    private static final Duration LOOK_TIME = Duration.ofMinutes(1);
    private static final int LOOKS_AT_ONCE = 16;
    private static final int QUOTED_FAILURES = 3;

    private final PoolSettings pool;
    private final CommandRunner runner;
    private final Path notes;
    private final PilotJar jar;

    /** The one that was tried longest ago comes first, so a host whose pilots fail cannot take every turn. */
    private final Set<String> hosts;

    SshLauncher(PoolSettings pool, CommandRunner runner, Path notes, PilotJar jar) {
        this.pool = pool;
        this.runner = runner;
        this.notes = notes;
        this.jar = jar;
        this.hosts = new LinkedHashSet<>(pool.start().hosts());
    }

    @Override
    public String start(String name, byte[] ticket, List<Handle> others) throws BatchException {
        List<String> free = new ArrayList<>(hosts);
        for (Handle other : others) {
            hostOf(other).ifPresent(free::remove);
        }
        List<String> failures = new ArrayList<>();
        long deadline = System.nanoTime() + SEARCH_TIME.toNanos();
        for (int next = 0; next < free.size() && System.nanoTime() - deadline < 0; next++) {
            String host = free.get(next);
            hosts.remove(host);
            hosts.add(host);
            try {
                return host + ":" + startOn(host, name, ticket, others.isEmpty());
            } catch (SshHost.Refusal refusal) {
                LOG.warn("The pool {} passes over a host. {}", pool.name(), refusal.getMessage());
                failures.add(String.valueOf(refusal.getMessage()));
            } catch (IOException | ConfigException e) {
                throw new BatchException("a pilot cannot be prepared: " + e, e);
            }
        }
        throw new BatchException(failures.isEmpty() ? "every host already has a pilot" : summary(failures));
    }

    @Override
    public Map<String, Sighting> look(List<Handle> pilots) throws BatchException {
        List<Callable<Sighting>> looks = pilots.stream()
                .<Callable<Sighting>>map(pilot -> () -> lookAt(pilot))
                .toList();
        ExecutorService threads = Executors.newFixedThreadPool(LOOKS_AT_ONCE);
        try {
            return collect(pilots, threads.invokeAll(looks, LOOK_TIME.toSeconds(), TimeUnit.SECONDS));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new BatchException("ssh was interrupted", e);
        } finally {
            threads.shutdownNow();
        }
    }

    @Override
    public void cancel(Handle pilot) throws BatchException {
        Optional<String> host = hostOf(pilot);
        if (host.isPresent()) {
            at(host.get()).cancel(pilot.name());
        }
    }

    @Override
    public String bury(Handle pilot) {
        try {
            Optional<String> host = hostOf(pilot);
            Files.deleteIfExists(noteOf(pilot.name()));
            return host.isPresent() ? at(host.get()).bury(pilot.name()) : "";
        } catch (BatchException | IOException e) {
            LOG.warn("The files of the pilot {} could not be removed: {}", pilot.name(), e.getMessage());
            return "";
        }
    }

    /** After a {@link BatchException} the pilot may run, so it must not be started on another host as well. */
    private String startOn(String host, String name, byte[] ticket, boolean noJarInUse)
            throws BatchException, SshHost.Refusal, IOException {
        Path note = noteOf(name);
        String jarName = jar.copyName();
        try {
            at(host).install(jar, jarName, Files.size(jar.file()), noJarInUse);
        } catch (BatchException e) {
            throw new SshHost.Refusal(String.valueOf(e.getMessage()));
        }
        PrivateFiles.createDirectory(notes);
        PrivateFiles.writeAtomically(note, host.getBytes(UTF_8));
        try {
            return at(host).start(name, ticket, jarName);
        } catch (SshHost.Refusal refusal) {
            Files.delete(note);
            throw refusal;
        }
    }

    private Sighting lookAt(Handle pilot) throws BatchException {
        Optional<String> host = hostOf(pilot);
        Optional<String> pid = host.isPresent() ? at(host.get()).pidOf(pilot.name()) : Optional.empty();
        return pid.map(found -> new Sighting(host.orElseThrow() + ":" + found, BatchState.RUNNING))
                .orElse(new Sighting(pilot.batchId(), BatchState.ENDED));
    }

    private static Map<String, Sighting> collect(List<Handle> pilots, List<Future<Sighting>> looks)
            throws BatchException, InterruptedException {
        Map<String, Sighting> sightings = new LinkedHashMap<>();
        List<String> failures = new ArrayList<>();
        for (int i = 0; i < pilots.size(); i++) {
            Handle pilot = pilots.get(i);
            sightings.put(pilot.name(), new Sighting(pilot.batchId(), BatchState.UNKNOWN));
            try {
                sightings.put(pilot.name(), looks.get(i).get());
            } catch (ExecutionException e) {
                failures.add(String.valueOf(
                        Objects.requireNonNullElse(e.getCause(), e).getMessage()));
            } catch (CancellationException late) {
                failures.add("the host of " + pilot.name() + " did not answer within " + Durations.format(LOOK_TIME));
            }
        }
        if (!pilots.isEmpty() && failures.size() == pilots.size()) {
            throw new BatchException(summary(failures));
        }
        return sightings;
    }

    /** Empty if it was never started anywhere. */
    private Optional<String> hostOf(Handle pilot) throws BatchException {
        Path note = noteOf(pilot.name());
        int colon = pilot.batchId().lastIndexOf(':');
        try {
            return Optional.of(colon > 0 ? pilot.batchId().substring(0, colon) : Files.readString(note));
        } catch (NoSuchFileException never) {
            return Optional.empty();
        } catch (IOException e) {
            throw new BatchException(note + " cannot be read: " + e, e);
        }
    }

    private Path noteOf(String name) {
        return notes.resolve(PilotScript.checkedName(name) + ".host");
    }

    private SshHost at(String host) {
        return new SshHost(host, pool, runner);
    }

    private static String summary(List<String> failures) {
        int more = failures.size() - QUOTED_FAILURES;
        return failures.stream().limit(QUOTED_FAILURES).collect(Collectors.joining("; "))
                + (more > 0 ? "; and " + Text.count(more, "other host") : "");
    }
}
