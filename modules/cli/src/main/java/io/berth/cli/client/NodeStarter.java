package io.berth.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.config.Endpoint;
import io.berth.config.Home;
import io.berth.config.Patience;
import io.berth.config.Settings;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Starts a node in the background. Any number of commands may do so at once: the home's lock lets one of their children
 * live, and every command waits for that one.
 */
public final class NodeStarter {
    private static final String LAUNCHER_PROPERTY = "berth.launcher";
    private static final int SHOWN_LOG_BYTES = 8192;

    private static final Set<String> DEVICE_MASKS = Set.of(
            "CUDA_VISIBLE_DEVICES",
            "CUDA_DEVICE_ORDER",
            "HIP_VISIBLE_DEVICES",
            "ROCR_VISIBLE_DEVICES",
            "GPU_DEVICE_ORDINAL",
            "ONEAPI_DEVICE_SELECTOR",
            "SYCL_DEVICE_FILTER",
            "ZE_AFFINITY_MASK",
            "METAL_DEVICE_INDEX");

    private final Home home;
    private final LocalNode node;
    private final Optional<Path> config;
    private final Map<String, String> environment;
    private final Consumer<String> say;

    public NodeStarter(Home home, Optional<Path> config, Map<String, String> environment, Consumer<String> say) {
        this.home = home;
        this.node = new LocalNode(home, environment);
        this.config = config;
        this.environment = environment;
        this.say = say;
    }

    /**
     * Returns once a node is ready, whoever started it. A node that nobody asked for serves every later shell, so it does
     * not inherit this one's view of the GPUs, unless that is what a batch system has granted.
     */
    public Endpoint ensureRunning() {
        boolean inBatchJob = environment.containsKey("SLURM_JOB_ID") || environment.containsKey("PBS_JOBID");
        return ensureRunning(inBatchJob ? Set.of() : DEVICE_MASKS);
    }

    /** The same for {@code berth start}, whose node keeps to the GPUs that this shell can see. */
    public Endpoint startOnRequest() {
        return ensureRunning(Set.of());
    }

    private Endpoint ensureRunning(Set<String> withheld) {
        Patience patience = Patience.of(LocalNode.START_PATIENCE);
        while (node.isRunning()) {
            Optional<Endpoint> endpoint = node.endpoint();
            if (endpoint.isPresent()) {
                return endpoint.get();
            }
            pause(patience);
        }

        // A bad setting is better reported here, with its line, than fished out of the child's log.
        Settings.load(home, config, environment);
        home.create();
        long logStart = home.startupLog().toFile().length();
        try {
            return awaitReady(spawn(withheld), logStart, patience);
        } catch (IOException e) {
            throw new BerthException(ErrorCode.UNAVAILABLE, "cannot start a node: " + e.getMessage());
        }
    }

    private Process spawn(Set<String> withheld) throws IOException {
        String launcher = System.getProperty(LAUNCHER_PROPERTY);
        if (launcher == null) {
            throw new IOException("this program was not run through the `berth` script. Use that, or `berth start`.");
        }
        List<String> command = new ArrayList<>(List.of(launcher, "start", "--background"));
        config.ifPresent(
                path -> command.addAll(List.of("--config", path.toAbsolutePath().toString())));

        ProcessBuilder child = new ProcessBuilder(command)
                .directory(home.directory().toFile())
                .redirectInput(new File(File.separatorChar == '/' ? "/dev/null" : "NUL"))
                .redirectOutput(Redirect.appendTo(home.startupLog().toFile()))
                .redirectErrorStream(true);
        child.environment().clear();
        child.environment().putAll(environment);
        child.environment().keySet().removeAll(withheld);
        child.environment().remove(TokenVariable.NAME);
        child.environment().put("BERTH_HOME", home.directory().toAbsolutePath().toString());
        return child.start();
    }

    private Endpoint awaitReady(Process child, long logStart, Patience patience) throws IOException {
        while (true) {
            boolean exited = !child.isAlive();
            Endpoint endpoint = node.endpoint().orElse(null);
            if (endpoint != null && isOrStarted(child, endpoint.pid())) {
                announce(endpoint);
                return endpoint;
            }
            // A child that lost the race is waited for. Left behind, it could undo the `berth stop` that comes next.
            if (exited && endpoint != null) {
                return endpoint;
            }
            if (exited && !node.isRunning()) {
                throw new IOException("it exited with code " + child.exitValue() + ".\n" + printedSince(logStart));
            }
            pause(patience);
        }
    }

    private static boolean isOrStarted(Process child, long pid) {
        return child.pid() == pid || child.descendants().anyMatch(descendant -> descendant.pid() == pid);
    }

    private void announce(Endpoint endpoint) {
        say.accept("started a node in " + home.directory() + " (pid " + endpoint.pid() + "); `berth stop` ends it");
        endpoint.warnings().forEach(warning -> say.accept("warning: " + warning));
    }

    private String printedSince(long offset) throws IOException {
        try (InputStream log = Files.newInputStream(home.startupLog())) {
            log.skipNBytes(offset);
            String printed = new String(log.readNBytes(SHOWN_LOG_BYTES), UTF_8).strip();
            return printed.isEmpty() ? "It printed nothing; its log is " + home.daemonLog() + "." : printed;
        }
    }

    private void pause(Patience patience) {
        if (!patience.pause(LocalNode.LOOK_INTERVAL)) {
            throw node.slowStart();
        }
    }
}
