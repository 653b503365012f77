package io.berth.main.daemon;

import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import io.berth.cli.caller.Signal;
import io.berth.config.ConfigException;
import io.berth.config.Endpoint;
import io.berth.config.Home;
import io.berth.config.NodeLock;
import io.berth.config.Settings;
import io.berth.store.StoreException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The life of {@code berth start}: take the home, bring the node up, announce it, and wait to be stopped. */
public final class Daemon {
    private static final Logger LOG = LoggerFactory.getLogger(Daemon.class);

    private Daemon() {}

    public static int run(Home home, Settings.Loaded loaded, boolean background) {
        if (background) {
            leaveTerminalSession();
        }
        NodeLock lock = NodeLock.acquire(home);
        try (lock) {
            DaemonLog.open(home, !background);
            serve(home, loaded);
            return 0;
        } catch (StoreException failure) {
            throw new ConfigException(String.valueOf(failure.getMessage()), failure);
        }
    }

    private static void serve(Home home, Settings.Loaded loaded) {
        List<String> warnings = new ArrayList<>(loaded.warnings());
        Settings settings = loaded.settings();
        Shutdown shutdown = new Shutdown(settings);
        Optional<ConfigException> fault;
        try (RunningNode node = RunningNode.start(home, settings, shutdown)) {
            Signal.INT.handle(shutdown::onSignal);
            Signal.TERM.handle(shutdown::onSignal);
            warnings.addAll(node.warnings());
            if (settings.membership().role().isWorker()) {
                OtherNodes.warning().ifPresent(warnings::add);
            }
            warnings.forEach(LOG::warn);
            HomeFiles.rememberPort(home.httpPortFile(), node.gateways().httpPort());
            long pid = ProcessHandle.current().pid();
            new Endpoint(
                            pid,
                            settings.nodeName(),
                            settings.membership().bindAddress(),
                            node.gateways().grpcPort(),
                            node.gateways().loopbackPort(),
                            node.gateways().httpPort(),
                            warnings)
                    .write(home);
            LOG.info(
                    "{} is ready on {}: gRPC on port {}, HTTP on port {} (pid {}, home {})",
                    settings.nodeName(),
                    settings.membership().bindAddress(),
                    node.gateways().grpcPort(),
                    node.gateways().httpPort(),
                    pid,
                    home);
            fault = shutdown.await();
        }
        if (fault.isPresent()) {
            throw fault.get();
        }
        LOG.info("Stopped");
    }

    /** So that neither Ctrl-C nor a hang-up in the terminal that started the node reaches it. */
    private static void leaveTerminalSession() {
        if (!Platform.isWindows()) {
            NativeLibrary.getInstance(Platform.C_LIBRARY_NAME)
                    .getFunction("setsid")
                    .invokeInt(new Object[0]);
        }
    }
}
