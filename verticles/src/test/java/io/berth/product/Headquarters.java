package io.berth.product;

import static io.berth.product.Machine.eventually;

import com.google.common.collect.Iterables;
import com.google.protobuf.ByteString;
import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Ids;
import io.berth.api.bus.Launch;
import io.berth.api.bus.LogRead;
import io.berth.api.bus.PilotDismissal;
import io.berth.api.bus.PilotKnock;
import io.berth.api.bus.PilotPass;
import io.berth.api.bus.PilotTicket;
import io.berth.api.bus.ReadLog;
import io.berth.api.bus.Registration;
import io.berth.api.bus.ReportAccepted;
import io.berth.api.bus.WorkerOrders;
import io.berth.api.bus.WorkerReport;
import io.berth.api.records.AttemptStatus;
import io.berth.api.records.Exit;
import io.berth.api.records.JobSpec;
import io.berth.api.records.PilotTerms;
import io.berth.api.v1.LogStream;
import io.berth.cluster.Location;
import io.berth.cluster.NodeKeys;
import io.berth.cluster.bus.Addresses;
import io.berth.cluster.bus.Bus;
import io.berth.cluster.bus.PoolAddresses;
import io.berth.config.Home;
import io.berth.config.Settings;
import io.berth.runner.logs.LogFiles;
import io.berth.verticles.bridge.BridgeVerticle;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;

/** A real bridge, with stand-ins for its pool and the leader, which take every report and do as the test says. */
final class Headquarters implements AutoCloseable {
    static final String NODE_ID = "head";

    final Queue<WorkerReport> reports = new ConcurrentLinkedQueue<>();
    final Map<String, String> farewells = new ConcurrentHashMap<>();
    final Queue<String> knocks = new ConcurrentLinkedQueue<>();
    final Vertx vertx;

    /** Called with each report before it is answered. */
    volatile Consumer<WorkerReport> onReport = report -> {};

    private final Map<String, String> nameByToken = new ConcurrentHashMap<>();
    private final Map<Registration, Integer> sentOrders = new ConcurrentHashMap<>();
    private final Bus bus;
    private final Home home;
    private final NodeKeys keys;
    private String deployment = "";
    private int port;

    Headquarters(Path directory) {
        vertx = Vertx.vertx();
        bus = new Bus(vertx);
        home = Home.at(directory);
        home.create();
        keys = NodeKeys.loadOrCreate(home.keys(), NODE_ID);
        bus.serve(PoolAddresses.ADMIT, this::admit).await();
        bus.serve(PoolAddresses.FAREWELL, farewell -> {
                    farewells.put(farewell.getName(), farewell.getWhy());
                    return Future.succeededFuture(Addresses.NOTHING);
                })
                .await();
        bus.serve(Addresses.REPORT, report -> {
                    reports.add(report);
                    onReport.accept(report);
                    return Future.succeededFuture(
                            ReportAccepted.newBuilder().setEpoch(1).build());
                })
                .await();
        startBridge();
    }

    void startBridge() {
        Settings settings = Settings.load(home, Optional.empty(), Map.of()).settings();
        BridgeVerticle bridge = new BridgeVerticle(
                bus, home, settings, keys, Location.find(settings.membership(), 0), OptionalInt.of(port));
        deployment = vertx.deployVerticle(bridge).await();
        port = bridge.port();
    }

    void stopBridge() {
        vertx.undeploy(deployment).await();
    }

    PilotTicket.Builder ticket(String name) {
        String token = UUID.randomUUID().toString();
        nameByToken.put(token, name);
        return PilotTicket.newBuilder()
                .setName(name)
                .setToken(token)
                .setRoute(bus.request(PoolAddresses.ROUTE, Addresses.NOTHING).await())
                .setPool("hpc")
                .setKind("slurm")
                .setGpusDeclared(true)
                .setIdleTimeoutMs(300_000)
                .setKillGraceMs(1000)
                .setPatienceMs(60_000);
    }

    void dismiss(String name) {
        nameByToken.values().remove(name);
        bus.request(
                        PoolAddresses.DISMISS,
                        PilotDismissal.newBuilder().setName(name).build())
                .await();
    }

    void announceNewLeader() {
        bus.send(Addresses.LEADER_CHANGED, Addresses.NOTHING);
    }

    List<WorkerReport> reportsOf(String name) {
        return reports.stream()
                .filter(report -> report.getNode().getName().equals(name))
                .toList();
    }

    WorkerReport awaitReport(String name) {
        eventually(() -> !reportsOf(name).isEmpty());
        return Iterables.getLast(reportsOf(name));
    }

    /** Has the pilot that sent the report run a shell line. */
    void launch(WorkerReport from, long job, Path directory, String line) {
        JobSpec.Builder spec = JobSpec.newBuilder()
                .setShell(true)
                .addArgv(ByteString.copyFromUtf8(line))
                .setCwd(ByteString.copyFromUtf8(directory.toString()));
        bus.send(
                Addresses.orders(from.getNode().getId()),
                WorkerOrders.newBuilder()
                        .setEpoch(1)
                        .setNodeId(from.getNode().getId())
                        .setRegistration(from.getRegistration())
                        .setSequence(sentOrders.merge(from.getRegistration(), 1, Integer::sum))
                        .addLaunches(Launch.newBuilder()
                                .setId(Ids.attempt(job, 0, 1))
                                .setOwner(System.getProperty("user.name"))
                                .setByAdmin(true)
                                .setSpec(spec))
                        .build());
    }

    Exit awaitExit(long job) {
        eventually(() -> exitOf(job).isPresent());
        return exitOf(job).orElseThrow();
    }

    Optional<Exit> exitOf(long job) {
        return endOf(job).map(AttemptStatus::getExit);
    }

    Optional<AttemptStatus> endOf(long job) {
        return reports.stream()
                .flatMap(report -> report.getAttemptsList().stream())
                .filter(status -> status.getId().getJob() == job && status.hasExit())
                .findFirst();
    }

    /** Puts a folder where the copy of the job's log belongs. */
    void breakCopiesOf(String name, long job) throws IOException {
        Files.createDirectories(
                new LogFiles(home.pilotLogs().resolve(name)).path(Ids.attempt(job, 0, 1), LogStream.STDOUT));
    }

    Future<LogRead> read(String name, long job, long stdoutOffset, int waitMs) {
        String nodeId = NODE_ID + "/" + name;
        return bus.request(
                Addresses.logs(nodeId),
                ReadLog.newBuilder()
                        .setId(Ids.attempt(job, 0, 1))
                        .setNodeId(nodeId)
                        .setStdoutOffset(stdoutOffset)
                        .setWaitMs(waitMs)
                        .build());
    }

    String stdout(String name, long job) {
        ByteString all = ByteString.EMPTY;
        LogRead.Piece piece;
        do {
            piece = read(name, job, all.size(), 0).await().getStdout();
            all = all.concat(piece.getData());
        } while (all.size() < piece.getSize());
        return all.toStringUtf8();
    }

    @Override
    public void close() {
        vertx.close().await();
    }

    private Future<PilotPass> admit(PilotKnock knock) {
        knocks.add(knock.getToken());
        String name = nameByToken.get(knock.getToken());
        if (name == null) {
            throw new BerthException(ErrorCode.UNAUTHENTICATED, "no pilot has that token.");
        }
        return Future.succeededFuture(PilotPass.newBuilder()
                .setName(name)
                .setNodeId(NODE_ID + "/" + name)
                .setTerms(PilotTerms.newBuilder().setPool("hpc").setAdmins(true))
                .build());
    }
}
