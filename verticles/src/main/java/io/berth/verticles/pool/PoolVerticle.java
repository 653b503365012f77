package io.berth.verticles.pool;

import com.google.protobuf.Empty;
import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.bus.PilotFarewell;
import io.berth.api.bus.PilotKnock;
import io.berth.api.bus.PilotPass;
import io.berth.api.v1.ResumePoolRequest;
import io.berth.api.v1.ResumePoolResponse;
import io.berth.batch.PilotLaunchers;
import io.berth.cluster.bus.Addresses;
import io.berth.cluster.bus.Bus;
import io.berth.cluster.bus.PoolAddresses;
import io.berth.config.ConfigException;
import io.berth.config.Home;
import io.berth.config.PoolSettings;
import io.berth.config.PrivateFiles;
import io.berth.config.Settings;
import io.berth.runner.SupervisorCommand;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Runs the pools that are configured for this node, and decides for the bridge which pilots may join. */
public final class PoolVerticle extends VerticleBase {
    private static final long HEARTBEAT_MS = 2000;

    private final Bus bus;
    private final Home home;
    private final Settings settings;
    private final String nodeId;
    private final String ownAccount;
    private final Clock clock;
    private final Map<String, RunningPool> pools = new LinkedHashMap<>();

    public PoolVerticle(Bus bus, Home home, Settings settings, String nodeId, String ownAccount, Clock clock) {
        this.bus = bus;
        this.home = home;
        this.settings = settings;
        this.nodeId = nodeId;
        this.ownAccount = ownAccount;
        this.clock = clock;
    }

    /** It is ready once a leader, if there is one, knows the pools, so that no first job is told that nothing fits it. */
    @Override
    public Future<?> start() {
        return context.executeBlocking(this::load)
                .compose(loaded -> {
                    pools.putAll(loaded);
                    return Future.all(
                            bus.serve(PoolAddresses.ADMIT, this::admit),
                            bus.serve(PoolAddresses.FAREWELL, this::farewell),
                            bus.serve(PoolAddresses.resume(settings.nodeName()), this::resume),
                            bus.listen(Addresses.LEADER_CHANGED, nothing -> beat()));
                })
                .compose(serving -> {
                    vertx.setPeriodic(HEARTBEAT_MS, timer -> beat());
                    return beat();
                });
    }

    @Override
    public Future<?> stop() {
        pools.values().forEach(RunningPool::close);
        return Future.succeededFuture();
    }

    private Map<String, RunningPool> load() {
        RunningPool.Site site = new RunningPool.Site(context, bus, settings, nodeId, clock);
        Path jar = SupervisorCommand.ownClassPath().get(0).toPath();
        Map<String, RunningPool> loaded = new LinkedHashMap<>();
        for (PoolSettings pool : settings.pools()) {
            if (pool.runsOn(settings.nodeName())) {
                Path directory = createDirectory(pool);
                LedgerFile ledger = new LedgerFile(context, directory.resolve("ledger"));
                loaded.put(
                        pool.name(),
                        new RunningPool(
                                site,
                                pool,
                                new Fleet(pool, ownAccount, ledger.read(), clock.millis()),
                                ledger,
                                PilotLaunchers.of(pool, directory, jar)));
            }
        }
        return loaded;
    }

    private Path createDirectory(PoolSettings pool) {
        Path directory = home.pools().resolve(pool.name());
        try {
            PrivateFiles.createDirectory(directory);
            return directory;
        } catch (IOException failure) {
            throw ConfigException.cannot("create " + directory, failure, "Check its parent's permissions.");
        }
    }

    private Future<?> beat() {
        return Future.all(pools.values().stream().map(RunningPool::onHeartbeat).toList());
    }

    private Future<PilotPass> admit(PilotKnock knock) {
        for (RunningPool pool : pools.values()) {
            Optional<PilotPass> pass = pool.admit(knock);
            if (pass.isPresent()) {
                return Future.succeededFuture(pass.get());
            }
        }
        throw new BerthException(
                ErrorCode.UNAUTHENTICATED,
                "the token is that of no pilot that " + settings.nodeName() + " still expects.");
    }

    private Future<Empty> farewell(PilotFarewell farewell) {
        pools.values().forEach(pool -> pool.onFarewell(farewell));
        return Future.succeededFuture(Addresses.NOTHING);
    }

    private Future<ResumePoolResponse> resume(ResumePoolRequest request) {
        RunningPool pool = pools.get(request.getName());
        if (pool == null) {
            throw new BerthException(
                    ErrorCode.NOT_FOUND,
                    "no pool named '" + request.getName() + "' runs on " + settings.nodeName() + " any more.");
        }
        return pool.resume().map(ResumePoolResponse.getDefaultInstance());
    }
}
