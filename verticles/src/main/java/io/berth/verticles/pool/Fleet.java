package io.berth.verticles.pool;

import com.google.common.primitives.Ints;
import io.berth.api.bus.PilotKnock;
import io.berth.api.bus.PilotTicket;
import io.berth.api.bus.PoolDemand;
import io.berth.api.bus.PoolReport;
import io.berth.api.records.PilotRecord;
import io.berth.api.records.PilotTerms;
import io.berth.api.records.PoolLedger;
import io.berth.api.v1.Pilot.Stage;
import io.berth.api.v1.Pool;
import io.berth.batch.BatchState;
import io.berth.batch.PilotLauncher.Handle;
import io.berth.batch.PilotLauncher.Sighting;
import io.berth.config.BatchKind;
import io.berth.config.Durations;
import io.berth.config.PoolSettings;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The life of one pool's pilots, with no threads, I/O or clock. A pilot is listed from before it is submitted until the
 * batch system says that it has ended, and counts against max_workers all that time. One that is LEAVING can never
 * join again. Times are Unix milliseconds.
 */
final class Fleet {
    /** A token lasts this long after the batch system last vouched for its pilot. */
    private static final Duration TOKEN_LEASE = Duration.ofDays(1);

    private static final Duration RENEWAL_PAUSE = Duration.ofHours(1);
    /** A pilot that cannot join any more gives up its place after this, even if nobody can say that it has ended. */
    private static final Duration LONGEST_LEAVING = Duration.ofHours(1);

    private static final Duration CANCEL_PAUSE = Duration.ofSeconds(30);

    private final PoolSettings pool;
    private final String settingsDigest;
    private final Failures failures;
    private final Offers offers;
    private final Map<String, PilotRecord.Builder> pilots = new LinkedHashMap<>();
    private final Map<String, Long> spareSince = new HashMap<>();
    private final Map<String, Long> cancelTimes = new HashMap<>();
    /** Why each pilot that failed to join was given up. What it printed is known only once it has ended. */
    private final Map<String, String> complaints = new HashMap<>();

    private final List<String> dismissed = new ArrayList<>();

    Fleet(PoolSettings pool, String ownAccount, PoolLedger stored, long now) {
        this.pool = pool;
        this.settingsDigest =
                HexFormat.of().formatHex(PilotTickets.digest(pool.toString()).toByteArray());
        boolean unchanged = stored.getSettingsDigest().equals(settingsDigest);
        PoolLedger valid = unchanged ? stored : PoolLedger.getDefaultInstance();
        this.failures = new Failures(valid.getFailures());
        this.offers = new Offers(pool, ownAccount, valid.getOffersList());
        // No pilot could join while this node was down.
        stored.getPilotsList()
                .forEach(pilot -> pilots.put(
                        pilot.getName(),
                        pilot.toBuilder().setStageTime(now).setOutdated(pilot.getOutdated() || !unchanged)));
    }

    PoolLedger ledger() {
        PoolLedger.Builder ledger = PoolLedger.newBuilder()
                .setSettingsDigest(settingsDigest)
                .setFailures(failures.record())
                .addAllOffers(offers.seen());
        pilots.values().forEach(ledger::addPilots);
        return ledger.build();
    }

    PilotTerms terms() {
        return offers.terms();
    }

    List<Handle> handles() {
        return pilots.values().stream().map(Fleet::handle).toList();
    }

    /** Not while an earlier submission may or may not have gone through. */
    boolean mayStart(long now) {
        return pilots.size() < pool.maxWorkers()
                && failures.allowStart(now)
                && pilots.values().stream().noneMatch(pilot -> pilot.getStage() == Stage.SUBMITTING);
    }

    /** The ledger must be on the disk before the pilot is submitted. */
    void add(PilotTicket ticket, long now) {
        pilots.put(
                ticket.getName(),
                PilotRecord.newBuilder()
                        .setName(ticket.getName())
                        .setStage(Stage.SUBMITTING)
                        .setSubmitTime(now)
                        .setStageTime(now)
                        .setTokenDigest(PilotTickets.digest(ticket.getToken()))
                        .setTokenExpiry(now + TOKEN_LEASE.toMillis()));
    }

    void onSubmitted(String name, String batchId, long now) {
        failures.onSubmitted();
        onSighting(name, new Sighting(batchId, BatchState.WAITING), "", now);
    }

    /** The pilot stays listed, since it may exist all the same. */
    void onSubmissionFailed(String error, long now) {
        failures.onSubmissionFailed(error, now);
        spareGoodHosts();
    }

    void onTrouble(String error, long now) {
        failures.note(error, now);
    }

    /** The last words are what a pilot that has ended printed last. */
    void onSighting(String name, Sighting sighting, String lastWords, long now) {
        PilotRecord.Builder pilot = pilots.get(name);
        if (pilot == null) {
            return;
        }
        if (!sighting.batchId().isEmpty()) {
            pilot.setBatchId(sighting.batchId());
            learnFrom(pilot);
        }
        switch (sighting.state()) {
            case WAITING -> onAlive(pilot, Stage.WAITING, now);
            case RUNNING -> onAlive(pilot, Stage.STARTING, now);
            case ENDED -> onEnded(pilot, lastWords, now);
            case UNKNOWN -> {}
        }
    }

    /** The name of the pilot whose token this is, unless it may not join. */
    Optional<String> admit(PilotKnock knock, long now) {
        byte[] digest = PilotTickets.digest(knock.getToken()).toByteArray();
        for (PilotRecord.Builder pilot : pilots.values()) {
            if (MessageDigest.isEqual(digest, pilot.getTokenDigest().toByteArray())
                    && pilot.getStage() != Stage.LEAVING
                    && now < pilot.getTokenExpiry()) {
                if (pilot.getStage() != Stage.JOINED) {
                    failures.onJoined();
                    learnFrom(pilot.setStage(Stage.JOINED).setStageTime(now).setOffer(knock.getOffer()));
                }
                return Optional.of(pilot.getName());
            }
        }
        return Optional.empty();
    }

    /** Returns whether the pilot was this pool's, and had not left already. It is given time to end by itself. */
    boolean onFarewell(String name, long now) {
        PilotRecord.Builder pilot = pilots.get(name);
        if (pilot == null || pilot.getStage() == Stage.LEAVING) {
            return false;
        }
        pilot.setStage(Stage.LEAVING).setStageTime(now);
        cancelTimes.put(name, now + CANCEL_PAUSE.toMillis());
        return true;
    }

    void onDemand(PoolDemand demand, long now) {
        spareSince.keySet().retainAll(demand.getSpareList());
        demand.getSpareList().forEach(name -> spareSince.putIfAbsent(name, now));
        for (PilotRecord.Builder pilot : pilots.values()) {
            if (pilot.getStage() == Stage.JOINED && demand.getLostList().contains(pilot.getName())) {
                failures.note(describe(pilot) + " was given up, as it was silent for node_timeout", now);
                dismiss(pilot, now);
            } else if (pilot.getStage() == Stage.WAITING
                    && now - spareSince.getOrDefault(pilot.getName(), now)
                            >= pool.idleTimeout().toMillis()) {
                dismiss(pilot, now);
            }
        }
    }

    /** Applies the time limits. Call it only after a look, which may have renewed the tokens. */
    void judge(long now) {
        pilots.values()
                .removeIf(pilot ->
                        pilot.getStage() == Stage.LEAVING && now - pilot.getStageTime() >= LONGEST_LEAVING.toMillis());
        cancelTimes.keySet().retainAll(pilots.keySet());
        complaints.keySet().retainAll(pilots.keySet());
        for (PilotRecord.Builder pilot : pilots.values()) {
            boolean late = now - pilot.getStageTime() >= pool.startTimeout().toMillis();
            if (late && pilot.getStage() == Stage.STARTING) {
                String complaint = describe(pilot) + " did not join within start_timeout, which is "
                        + Durations.format(pool.startTimeout());
                complaints.put(pilot.getName(), complaint);
                onFailed(complaint, now);
                dismiss(pilot, now);
            } else if ((late && pilot.getStage() == Stage.SUBMITTING)
                    || (pilot.getStage() != Stage.LEAVING && now >= pilot.getTokenExpiry())) {
                dismiss(pilot, now);
            }
        }
    }

    /** A pilot whose batch job is to be cancelled now. It comes up again until it has ended. */
    Optional<Handle> takeCancellation(long now) {
        Optional<Handle> due = pilots.values().stream()
                .filter(pilot ->
                        pilot.getStage() == Stage.LEAVING && cancelTimes.getOrDefault(pilot.getName(), now) <= now)
                .findFirst()
                .map(Fleet::handle);
        due.ifPresent(pilot -> cancelTimes.put(pilot.name(), now + CANCEL_PAUSE.toMillis()));
        return due;
    }

    /** The pilots whose connections are to be closed. */
    List<String> takeDismissed() {
        List<String> taken = List.copyOf(dismissed);
        dismissed.clear();
        return taken;
    }

    /** The machines may have been changed as well, so what they offered is learned afresh. */
    void resume() {
        failures.forgive();
        offers.forget();
    }

    PoolReport report(String nodeName, String nodeId, long now) {
        Pool.Builder view = PoolViews.of(pool, nodeName, pilots.values());
        failures.describe(view, now);
        PoolReport.Builder report =
                PoolReport.newBuilder().setPool(view).setNodeId(nodeId).addAllTemplates(offers.templates());
        Duration walltime = pool.size().walltime();
        if (!walltime.isZero()) {
            report.setPilotSeconds(
                    Ints.saturatedCast(PilotTickets.usableTime(walltime).toSeconds()));
        }
        return report.build();
    }

    private static void onAlive(PilotRecord.Builder pilot, Stage stage, long now) {
        if (pilot.getTokenExpiry() - now < TOKEN_LEASE.minus(RENEWAL_PAUSE).toMillis()) {
            pilot.setTokenExpiry(now + TOKEN_LEASE.toMillis());
        }
        if (pilot.getStage() != Stage.JOINED && pilot.getStage() != Stage.LEAVING && pilot.getStage() != stage) {
            pilot.setStage(stage).setStageTime(now);
        }
    }

    private void onEnded(PilotRecord.Builder pilot, String lastWords, long now) {
        String words = lastWords.isBlank() ? "" : ": " + lastWords;
        if (pilot.getStage() == Stage.WAITING || pilot.getStage() == Stage.STARTING) {
            onFailed(describe(pilot) + " ended before it joined" + words, now);
        } else if (pilot.getStage() == Stage.JOINED) {
            failures.note(describe(pilot) + " ended without taking leave" + words, now);
        } else if (complaints.containsKey(pilot.getName())) {
            failures.note(complaints.get(pilot.getName()) + words, now);
        }
        pilots.remove(pilot.getName());
        dismissed.add(pilot.getName());
    }

    private void onFailed(String error, long now) {
        failures.onPilotFailed(error, now);
        spareGoodHosts();
    }

    /** One bad host behind SSH must not pause a pool whose others work. */
    private void spareGoodHosts() {
        if (pool.kind() == BatchKind.SSH
                && pilots.values().stream().anyMatch(pilot -> pilot.getStage() == Stage.JOINED)) {
            failures.stopShortOfPausing();
        }
    }

    private void dismiss(PilotRecord.Builder pilot, long now) {
        pilot.setStage(Stage.LEAVING).setStageTime(now);
        dismissed.add(pilot.getName());
    }

    private void learnFrom(PilotRecord.Builder pilot) {
        if (pilot.hasOffer() && !pilot.getBatchId().isEmpty()) {
            if (!pilot.getOutdated()) {
                offers.learn(pilot.getOffer(), pilot.getBatchId());
            }
            pilot.clearOffer();
        }
    }

    private String describe(PilotRecord.Builder pilot) {
        return pilot.getName()
                + (pilot.getBatchId().isEmpty() ? "" : " (" + pool.kind() + " " + pilot.getBatchId() + ")");
    }

    private static Handle handle(PilotRecord.Builder pilot) {
        return new Handle(pilot.getName(), pilot.getBatchId());
    }
}
