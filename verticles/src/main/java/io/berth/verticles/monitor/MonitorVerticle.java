package io.berth.verticles.monitor;

import static io.berth.cluster.bus.Addresses.NOTHING;

import com.google.protobuf.ByteString;
import com.google.protobuf.BytesValue;
import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.bus.ClusterLoad;
import io.berth.api.bus.LeaderNews;
import io.berth.api.bus.SchedulerStatus;
import io.berth.api.v1.ListPoolsResponse;
import io.berth.api.v1.Pool;
import io.berth.cluster.Roster;
import io.berth.cluster.bus.Addresses;
import io.berth.cluster.bus.Bus;
import io.berth.cluster.bus.Events;
import io.berth.cluster.bus.PoolAddresses;
import io.berth.cluster.bus.Timeouts;
import io.berth.config.Home;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Says whether this node can serve, and writes its metrics. Only the leader shows the cluster's gauges, which it reads
 * when it is asked. Deploy it before the scheduler, so that it misses no commit.
 */
public final class MonitorVerticle extends VerticleBase {
    /** A leader that takes longer to answer from memory is as good as absent. */
    private static final Duration STATUS_PATIENCE = Duration.ofSeconds(2);

    /** With the wait for the pools that follows, well within Prometheus's usual limit of ten seconds. */
    private static final Duration CENSUS_PATIENCE = Duration.ofSeconds(4);

    private final Bus bus;
    private final Roster roster;
    private final Meters meters;
    private final String prefix;
    private final Home home;
    private final BooleanSupplier stopping;
    private final PilotLabels pilotLabels = new PilotLabels();

    // Anyone may ask for either, so those who ask meanwhile share one answer.
    private @Nullable Future<SchedulerStatus> status;
    private @Nullable Future<BytesValue> scrape;

    public MonitorVerticle(Bus bus, Roster roster, Meters meters, String prefix, Home home, BooleanSupplier stopping) {
        this.bus = bus;
        this.roster = roster;
        this.meters = meters;
        this.prefix = prefix;
        this.home = home;
        this.stopping = stopping;
    }

    @Override
    public Future<?> start() {
        return Future.all(
                bus.serve(Events.READINESS, nothing -> readiness()),
                bus.serve(Events.SCRAPE, nothing -> scrape()),
                roster.view().self().role().isMaster() ? count() : Future.succeededFuture());
    }

    private Future<?> count() {
        Counters counters = new Counters(meters.registry(), prefix);
        return Future.all(
                bus.listen(Events.COMMITTED, counters::count),
                bus.listen(Addresses.LEADER_CHANGED, nothing -> ownEpoch().ifPresent(counters::onLeading)));
    }

    private Future<SchedulerStatus> readiness() {
        if (status == null || status.isComplete()) {
            status = Timeouts.within(
                    vertx,
                    STATUS_PATIENCE,
                    bus.request(Addresses.STATUS, NOTHING),
                    () -> new BerthException(
                            ErrorCode.UNAVAILABLE,
                            "the leader did not answer within " + STATUS_PATIENCE.toSeconds() + " s."));
        }
        return status.map(answer -> {
            // While the only master drains, there is no better node to turn to.
            if (stopping.getAsBoolean() && !answer.getDraining()) {
                throw new BerthException(ErrorCode.UNAVAILABLE, "this node is stopping.");
            }
            return answer;
        });
    }

    private Future<BytesValue> scrape() {
        if (scrape == null || scrape.isComplete()) {
            Future<SchedulerStatus> ready = readiness();
            Future<ClusterLoad> census = bus.requestWithin(Events.CENSUS, NOTHING, CENSUS_PATIENCE);
            Future<List<Pool>> pools = census.compose(
                            leading -> bus.requestWithin(PoolAddresses.LIST, NOTHING, STATUS_PATIENCE))
                    .map(ListPoolsResponse::getPoolsList)
                    .otherwise(List.of());
            scrape = Future.join(ready, pools)
                    .transform(settled -> context.executeBlocking(
                            () -> write(ready.succeeded(), Optional.ofNullable(census.result()), pools.result()),
                            false));
        }
        return scrape;
    }

    private BytesValue write(boolean ready, Optional<ClusterLoad> census, List<Pool> pools) {
        // A leader whose disks are slow has no census, but still leads.
        boolean leads = census.isPresent() || ownEpoch().isPresent();
        Gauges gauges = new Gauges(prefix);
        gauges.addThisNode(ready, leads, home.directory().toFile().getUsableSpace());
        census.ifPresent(load -> {
            gauges.addCluster(load, roster.view().peers().size());
            gauges.addNodes(pilotLabels.relabel(load.getWorkersList()), roster.masterViews());
        });
        pools.forEach(gauges::addPool);
        return BytesValue.of(ByteString.copyFromUtf8(gauges.scrape() + meters.scrape()));
    }

    private Optional<Long> ownEpoch() {
        return roster.leading()
                .filter(news -> news.getMember().equals(roster.self()))
                .map(LeaderNews::getEpoch);
    }
}
