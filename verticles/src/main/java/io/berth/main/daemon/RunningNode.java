package io.berth.main.daemon;

import com.google.common.base.Throwables;
import io.berth.cluster.ClusterMember;
import io.berth.cluster.KeyFiles;
import io.berth.cluster.Location;
import io.berth.cluster.NodeKeys;
import io.berth.cluster.bus.Bus;
import io.berth.config.ConfigException;
import io.berth.config.Home;
import io.berth.config.Role;
import io.berth.config.Settings;
import io.berth.hardware.DiskSpace;
import io.berth.hardware.Machine;
import io.berth.runner.accounts.AccountSupervisors;
import io.berth.runner.accounts.NodeAccount;
import io.berth.runner.logs.LogFiles;
import io.berth.service.ServingNode;
import io.berth.service.access.Entrance;
import io.berth.store.DatabaseFile;
import io.berth.store.Disk;
import io.berth.store.History;
import io.berth.store.LiveView;
import io.berth.store.Publisher;
import io.berth.verticles.bridge.BridgeVerticle;
import io.berth.verticles.journal.JournalVerticle;
import io.berth.verticles.keys.KeysVerticle;
import io.berth.verticles.monitor.ActivityVerticle;
import io.berth.verticles.monitor.Meters;
import io.berth.verticles.monitor.MonitorVerticle;
import io.berth.verticles.notifier.NotifierVerticle;
import io.berth.verticles.pool.PoolVerticle;
import io.berth.verticles.scheduler.SchedulerVerticle;
import io.berth.verticles.web.HealthRoutes;
import io.berth.verticles.worker.WorkerVerticle;
import io.vertx.core.Deployable;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Future;
import io.vertx.core.ThreadingModel;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.net.BindException;
import java.nio.file.Files;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A node's parts, started in the order in which they need each other and closed in the reverse. It blocks. */
final class RunningNode implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RunningNode.class);
    private static final long STEP_SECONDS = 120;

    private record Storage(Disk disk, History history) {}

    private final Home home;
    private final Settings settings;
    private final Shutdown shutdown;
    private final Deque<Runnable> closers = new ArrayDeque<>();
    private final List<String> warnings = new ArrayList<>();
    private Gateways gateways = new Gateways(0, 0, 0);

    private RunningNode(Home home, Settings settings, Shutdown shutdown) {
        this.home = home;
        this.settings = settings;
        this.shutdown = shutdown;
    }

    static RunningNode start(Home home, Settings settings, Shutdown shutdown) {
        try {
            return start(
                    home,
                    settings,
                    shutdown,
                    ListenPorts.preferringDefaults(settings, HomeFiles.lastPort(home.httpPortFile())));
        } catch (RuntimeException failure) {
            if (Throwables.getCausalChain(failure).stream().noneMatch(BindException.class::isInstance)) {
                throw failure;
            }
            // Someone else's node took a port between the look and the bind.
            return start(home, settings, shutdown, ListenPorts.avoidingDefaults(settings));
        }
    }

    private static RunningNode start(Home home, Settings settings, Shutdown shutdown, ListenPorts ports) {
        RunningNode node = new RunningNode(home, settings, shutdown);
        try {
            node.startParts(ports);
            return node;
        } catch (RuntimeException failure) {
            node.close();
            Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
            throw cause instanceof RuntimeException known
                    ? known
                    : new ConfigException("the node could not start: " + cause, failure);
        }
    }

    List<String> warnings() {
        return warnings;
    }

    Gateways gateways() {
        return gateways;
    }

    @Override
    public void close() {
        while (!closers.isEmpty()) {
            try {
                closers.pop().run();
            } catch (RuntimeException failure) {
                LOG.warn("A part of the node did not close cleanly", failure);
            }
        }
    }

    private void startParts(ListenPorts ports) {
        Role role = settings.membership().role();
        Optional<CompletableFuture<Machine>> machine = Optional.of(settings)
                .filter(any -> role.isWorker())
                .map(own -> CompletableFuture.supplyAsync(
                        () -> Machine.detect(own), task -> new Thread(task, "berth-detect").start()));
        Location location = Joining.locate(settings, ports.gossip(), warnings);
        NodeKeys keys =
                role.isMaster() ? NodeKeys.loadOrCreate(home.keys(), settings.nodeName()) : NodeKeys.load(home.keys());
        keys.refusal(Instant.now()).ifPresent(reason -> {
            throw new ConfigException(reason);
        });
        Optional<Storage> storage = role.isMaster() ? Optional.of(openStorage()) : Optional.empty();
        String account = NodeAccount.ofThisProcess(settings.trustAllUsers()).name();
        Entrance entrance = Entrance.prepare(home, settings, keys, account);
        String nodeId = HomeFiles.nodeId(home);

        Meters meters = new Meters();
        closers.push(meters::close);
        ClusterMember member = ClusterMember.start(
                new ClusterMember.Options(
                        nodeId,
                        settings.nodeName(),
                        role,
                        location,
                        ports.gossip(),
                        ports.bus(),
                        settings.membership().masters(),
                        keys),
                meters.forVertx());
        closers.push(member::close);
        member.onStopped(
                () -> shutdown.onFatal(new ConfigException("it could not rejoin its cluster. Start it again.")));
        Joining.refuseTwins(member.roster(), shutdown::onFatal);
        Vertx vertx = member.vertx();
        Bus bus = member.bus();
        shutdown.attach(bus);
        NativeHeap.keepTrimmed(vertx);

        deploy(
                vertx,
                new MonitorVerticle(bus, member.roster(), meters, settings.metricsPrefix(), home, shutdown::hasBegun),
                ThreadingModel.EVENT_LOOP);

        storage.ifPresent(opened -> startMaster(member, opened));
        machine.ifPresent(detecting -> {
            Machine detected =
                    detecting.orTimeout(STEP_SECONDS, TimeUnit.SECONDS).join();
            deploy(
                    vertx,
                    new WorkerVerticle(bus, home, settings, nodeId, location.advertised(), detected, Clock.systemUTC()),
                    ThreadingModel.WORKER);
        });
        Consumer<String> onShutOut = reason -> shutdown.onShutOut(reason, keys.isRevoked());
        deploy(
                vertx,
                new KeysVerticle(bus, member.roster(), keys, entrance.siteCertificate(), Clock.systemUTC(), onShutOut),
                ThreadingModel.EVENT_LOOP);
        Joining.awaitLeader(member.roster()).ifPresent(warnings::add);

        if (!settings.access().needsToken()) {
            warnings.add(
                    "auth is none: whoever can reach this node's ports can run any command as its owner, and is an admin.");
        }
        LiveView live = new LiveView(member.hazelcast(), member.roster()::epoch, member.roster()::masterViews);
        gateways = Gateways.open(
                new ServingNode(nodeId, settings.nodeName(), bus, live, shutdown, entrance),
                new HealthRoutes(bus),
                location.bind(),
                ports,
                verticle -> deploy(vertx, verticle, ThreadingModel.EVENT_LOOP));
        startPools(member, keys, location, nodeId, account);
    }

    /** The logs of a pool's pilots are served also when the pool is no more. */
    private void startPools(ClusterMember member, NodeKeys keys, Location location, String nodeId, String account) {
        boolean hasPools = settings.pools().stream().anyMatch(pool -> pool.runsOn(settings.nodeName()));
        if (!hasPools && !Files.isDirectory(home.pilotLogs())) {
            return;
        }
        int lastPort = HomeFiles.lastPort(home.pilotPortFile());
        OptionalInt port = hasPools ? OptionalInt.of(ListenPorts.forPilots(settings, lastPort)) : OptionalInt.empty();
        BridgeVerticle bridge = new BridgeVerticle(member.bus(), home, settings, keys, location, port);
        deploy(member.vertx(), bridge, ThreadingModel.EVENT_LOOP);
        if (!hasPools) {
            return;
        }
        HomeFiles.rememberPort(home.pilotPortFile(), bridge.port());
        if (lastPort != 0 && lastPort != bridge.port()) {
            warnings.add("Pilots now connect to port " + bridge.port() + ", so any that were told " + lastPort
                    + " will give up. Set ports.pilots to keep one port.");
        }
        if (settings.membership().isLoopbackOnly()) {
            warnings.add(
                    "This node listens only on loopback, so pilots on other machines cannot reach it. Set bind_addr.");
        }
        deploy(
                member.vertx(),
                new PoolVerticle(member.bus(), home, settings, nodeId, account, Clock.systemUTC()),
                ThreadingModel.EVENT_LOOP);
    }

    /** Only the home that made the cluster's authority may make its first database. Any other new one is blank. */
    private Storage openStorage() {
        HomeFiles.prepareNativeLibraries(home);
        int masters = settings.membership().masterCount();
        KeyFiles keyFiles = new KeyFiles(home.keys());
        DatabaseFile database =
                DatabaseFile.openOrCreate(home.database(), this::firstJobId, masters == 1 || keyFiles.isFounding());
        keyFiles.markFounded();
        Disk disk = new Disk(database, masters);
        closers.push(disk::close);
        History history = new History(database);
        closers.push(history::close);
        return new Storage(disk, history);
    }

    private void startMaster(ClusterMember member, Storage storage) {
        DiskSpace space = new DiskSpace(home.directory(), settings.minFreeDiskMb());
        Bus bus = member.bus();
        Publisher publisher = new Publisher(member.hazelcast());
        List.of(
                        new JournalVerticle(
                                bus, member.roster(), storage.disk(), storage.history(), publisher, shutdown::onFatal),
                        new NotifierVerticle(bus, settings.onJobEnd()),
                        new ActivityVerticle(bus, member.roster(), home.activityFile(), Clock.systemUTC()),
                        new SchedulerVerticle(
                                bus, member.roster(), settings, space, Clock.systemUTC(), shutdown::onFatal))
                .forEach(verticle -> deploy(member.vertx(), verticle, ThreadingModel.EVENT_LOOP));
    }

    private void deploy(Vertx vertx, Deployable verticle, ThreadingModel threading) {
        String deployment = await(vertx.deployVerticle(verticle, new DeploymentOptions().setThreadingModel(threading)));
        closers.push(() -> await(vertx.undeploy(deployment)));
    }

    /** A new database beside old logs counts on from them, so that no id is used twice and no log overwritten. */
    private long firstJobId() {
        try {
            return Math.max(
                            new LogFiles(home.jobLogs()).highestJobId(),
                            AccountSupervisors.highestJobId(home.directory()))
                    + 1;
        } catch (IOException failure) {
            throw ConfigException.cannot("read " + home.jobLogs(), failure, "Check its permissions.");
        }
    }

    private static <T> T await(Future<T> future) {
        return future.toCompletionStage()
                .toCompletableFuture()
                .orTimeout(STEP_SECONDS, TimeUnit.SECONDS)
                .join();
    }
}
