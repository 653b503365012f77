package io.berth.service;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.UserToken;
import io.berth.api.records.TokenRecord;
import io.berth.cluster.bus.Bus;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns an {@code authorization} header into a caller, and ends a call whose token is revoked while it is open. */
public final class Authenticator {
    private static final String SCHEME = "Bearer ";
    private static final Duration RECHECK_INTERVAL = Duration.ofSeconds(3);
    private static final long LOOKUP_SECONDS = 5;

    private final Vertx vertx;
    private final OwnerToken owner;
    private final LocalCredentials local;
    private final TokenStore tokens;
    private final Duration recheckInterval;

    public Authenticator(Vertx vertx, Bus bus, OwnerToken owner, LocalCredentials local) {
        this(vertx, TokenStore.over(bus), owner, local, RECHECK_INTERVAL);
    }

    Authenticator(Vertx vertx, TokenStore tokens, OwnerToken owner, LocalCredentials local, Duration recheckInterval) {
        this.vertx = vertx;
        this.tokens = tokens;
        this.owner = owner;
        this.local = local;
        this.recheckInterval = recheckInterval;
    }

    /**
     * Runs a call as the header's caller. The result fails early if the token stops being known to be good, and the
     * transport must then take no more of the call's answers. It never throws.
     */
    public Future<Void> admit(@Nullable String header, Function<Caller, Future<Void>> call) {
        return authenticate(header).compose(caller -> {
            if (caller.proof() != Caller.Proof.USER_TOKEN) {
                return call.apply(caller);
            }
            Promise<Void> outcome = Promise.promise();
            call.apply(caller).onSuccess(outcome::tryComplete).onFailure(outcome::tryFail);
            long timer = vertx.setPeriodic(
                    recheckInterval.toMillis(), fired -> authenticate(header).onFailure(outcome::tryFail));
            return outcome.future().andThen(done -> vertx.cancelTimer(timer));
        });
    }

    private Future<Caller> authenticate(@Nullable String header) {
        if (header == null || !header.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
            return refused(
                    "this call needs the header 'authorization: Bearer TOKEN'. `berth token create` makes a token, and the owner's is in $BERTH_HOME/token.");
        }
        String offered = header.substring(SCHEME.length()).strip();
        Optional<Caller> known = owner.check(offered).or(() -> local.check(offered));
        if (known.isPresent()) {
            return Future.succeededFuture(known.get());
        }
        if (LocalCredentials.isOne(offered)) {
            return refused("that local credential has expired, or is another node's. Try again.");
        }
        return UserToken.parse(offered).map(this::lookUp).orElseGet(Authenticator::unknown);
    }

    private Future<Caller> lookUp(UserToken token) {
        return tokens.find(token.id())
                .timeout(LOOKUP_SECONDS, TimeUnit.SECONDS)
                .compose(
                        found -> found.filter(record -> MessageDigest.isEqual(
                                        record.getSecretSha256().toByteArray(), token.secretHash()))
                                .map(Authenticator::holder)
                                .orElseGet(Authenticator::unknown),
                        failure -> Future.failedFuture(new BerthException(
                                ErrorCode.UNAVAILABLE,
                                "the token cannot be checked: "
                                        + (failure instanceof BerthException refusal
                                                ? refusal.sentence()
                                                : "the leader is not answering. Try again in a moment."))));
    }

    private static Future<Caller> holder(TokenRecord token) {
        return token.getRevokeTime() == 0
                ? Future.succeededFuture(new Caller(token.getUser(), token.getAdmin(), Caller.Proof.USER_TOKEN))
                : refused("token " + token.getId() + " has been revoked. Ask an admin for a new one.");
    }

    private static Future<Caller> unknown() {
        return refused(
                "that token is neither one of this cluster's nor the one in this node's $BERTH_HOME/token. Check BERTH_TOKEN, which overrides any other.");
    }

    private static Future<Caller> refused(String sentence) {
        return Future.failedFuture(new BerthException(ErrorCode.UNAUTHENTICATED, sentence));
    }
}
