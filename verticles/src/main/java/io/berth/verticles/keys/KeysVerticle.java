package io.berth.verticles.keys;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Timestamps;
import io.berth.api.bus.CertificateRequest;
import io.berth.api.bus.IssuedCertificate;
import io.berth.api.v1.RenewCertificateResponse;
import io.berth.cluster.NodeKeys;
import io.berth.cluster.Peer;
import io.berth.cluster.Renewal;
import io.berth.cluster.Roster;
import io.berth.cluster.bus.Addresses;
import io.berth.cluster.bus.Bus;
import io.berth.cluster.bus.KeyAddresses;
import io.berth.config.ConfigException;
import io.berth.service.access.SiteCertificate;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** On every node: keeps its certificates fresh and its list of revocations whole. The leader's also issues and revokes. */
public final class KeysVerticle extends VerticleBase {
    private static final Logger LOG = LoggerFactory.getLogger(KeysVerticle.class);
    private static final Duration ROUND = Duration.ofHours(1);
    private static final Duration RETRY = Duration.ofSeconds(5);

    private final Bus bus;
    private final Roster roster;
    private final Peer self;
    private final NodeKeys keys;
    private final Optional<SiteCertificate> site;
    private final Clock clock;
    private final Consumer<String> onShutOut;
    private boolean tending;
    private boolean tendAgain;

    /** {@code onShutOut} is given the reason, once this node knows that no member will talk to it. */
    public KeysVerticle(
            Bus bus,
            Roster roster,
            NodeKeys keys,
            Optional<SiteCertificate> site,
            Clock clock,
            Consumer<String> onShutOut) {
        this.bus = bus;
        this.roster = roster;
        this.self = roster.view().self();
        this.keys = keys;
        this.site = site;
        this.clock = clock;
        this.onShutOut = onShutOut;
    }

    @Override
    public Future<?> start() {
        RevocationSpread revocations = new RevocationSpread(
                vertx, bus, roster, keys, () -> keys.refusal(clock.instant()).ifPresent(onShutOut));
        AtomicReference<List<Peer>> masters =
                new AtomicReference<>(roster.view().masters());
        roster.onChange(() -> {
            List<Peer> present = roster.view().masters();
            if (!present.equals(masters.getAndSet(present))) {
                context.runOnContext(turn -> tend(revocations));
            }
        });
        vertx.setPeriodic(ROUND.toMillis(), timer -> {
            tend(revocations);
            rereadSiteCertificate().onFailure(failure -> LOG.warn("{}", failure.getMessage()));
        });
        return Future.all(
                        bus.serve(KeyAddresses.SWAP, revocations::answerSwap),
                        bus.serve(KeyAddresses.RENEW, nothing -> renewAll()),
                        bus.serve(
                                KeyAddresses.ISSUE,
                                request -> revocations.swapWithMajority().compose(current -> issue(request))),
                        bus.serve(
                                KeyAddresses.REVOKE,
                                command -> revocations
                                        .revoke(command, clock.instant())
                                        .map(Addresses.NOTHING)))
                .onSuccess(serving -> tend(revocations));
    }

    /** One round at a time. Masters that are away bring on the next by coming back. */
    private void tend(RevocationSpread revocations) {
        tendAgain = tending;
        if (tending) {
            return;
        }
        tending = true;
        Future<?> renewed = keys.needsRenewal(self.name(), clock.instant()) ? renew() : Future.succeededFuture();
        Future.join(renewed, revocations.swapWithMasters()).onComplete(round -> {
            tending = false;
            if (tendAgain) {
                tend(revocations);
            } else if (round.failed() && !roster.view().masters().isEmpty()) {
                LOG.debug("The keys will be looked after again", round.cause());
                tending = true;
                vertx.setTimer(RETRY.toMillis(), timer -> {
                    tending = false;
                    tend(revocations);
                });
            }
        });
    }

    private Future<RenewCertificateResponse> renewAll() {
        return rereadSiteCertificate().compose(read -> renew()).map(renewed -> {
            RenewCertificateResponse.Builder answer = RenewCertificateResponse.newBuilder()
                    .setExpireTime(Timestamps.ofMillis(keys.expiry().toEpochMilli()));
            site.ifPresent(certificate -> answer.setSiteExpireTime(
                    Timestamps.ofMillis(certificate.expiry().toEpochMilli())));
            return answer.build();
        });
    }

    private Future<?> renew() {
        Future<?> renewed = self.role().isMaster()
                ? blocking(() -> {
                    Renewal.ofMaster(keys, self.name(), clock.instant());
                    return keys;
                })
                : blocking(() -> new Renewal(keys, self.name())).compose(this::askTheLeader);
        return renewed.onSuccess(done -> LOG.info("This node has a new certificate, good until {}", keys.expiry()));
    }

    private Future<?> askTheLeader(Renewal renewal) {
        return blocking(renewal::request)
                .compose(request -> bus.request(KeyAddresses.ISSUE, request))
                .compose(issued -> blocking(() -> {
                    renewal.complete(issued);
                    return keys;
                }));
    }

    private Future<IssuedCertificate> issue(CertificateRequest request) {
        return blocking(() -> Renewal.issue(keys, request, clock.instant()));
    }

    private Future<?> rereadSiteCertificate() {
        return blocking(() -> {
            site.ifPresent(SiteCertificate::reread);
            return site;
        });
    }

    /** A file that cannot be read or written is the operator's to mend, and no bug. */
    private <T> Future<T> blocking(Callable<T> work) {
        return vertx.executeBlocking(work)
                .recover(failure -> Future.failedFuture(
                        failure instanceof ConfigException
                                ? new BerthException(ErrorCode.WRONG_STATE, String.valueOf(failure.getMessage()))
                                : failure));
    }
}
