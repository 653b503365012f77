package io.berth.service.access;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.UserToken;
import io.berth.api.records.TokenRecord;
import io.berth.cluster.bus.Bus;
import io.berth.cluster.bus.Timeouts;
import io.berth.service.calls.Caller;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns an {@code authorization} header into a caller, and ends a call whose token is revoked while it is open. */
public final class Authenticator {
    private static final String SCHEME = "Bearer ";
    private static final Duration RECHECK_INTERVAL = Duration.ofSeconds(3);
    private static final Duration LOOKUP_PATIENCE = Duration.ofSeconds(5);

    private final Vertx vertx;
    private final Credentials credentials;
    private final TokenStore tokens;
    private final Duration recheckInterval;

    /** What this node can check by itself. */
    record Credentials(OwnerToken owner, LocalCredentials local, Sessions sessions, boolean needed) {}

    public Authenticator(Vertx vertx, Bus bus, Entrance entrance) {
        this(
                vertx,
                TokenStore.over(bus),
                new Credentials(
                        entrance.owner(),
                        entrance.local(),
                        entrance.sessions(),
                        entrance.access().needsToken()),
                RECHECK_INTERVAL);
    }

    Authenticator(Vertx vertx, TokenStore tokens, Credentials credentials, Duration recheckInterval) {
        this.vertx = vertx;
        this.tokens = tokens;
        this.credentials = credentials;
        this.recheckInterval = recheckInterval;
    }

    public static String header(String credential) {
        return SCHEME + credential;
    }

    /**
     * Runs a call as the header's caller. The result fails early if the token stops being known to be good, and the
     * transport must then take no more of the call's answers. It never throws.
     */
    public Future<Void> admit(@Nullable String header, String address, Function<Caller, Future<Void>> call) {
        return authenticate(header, address).compose(caller -> {
            if (caller.tokenId().isEmpty()) {
                return call.apply(caller);
            }
            Promise<Void> outcome = Promise.promise();
            call.apply(caller).onSuccess(outcome::tryComplete).onFailure(outcome::tryFail);
            long timer = vertx.setPeriodic(
                    recheckInterval.toMillis(), fired -> identify(header).onFailure(outcome::tryFail));
            return outcome.future().andThen(done -> vertx.cancelTimer(timer));
        });
    }

    /** For what is over at once. It never throws. */
    public Future<Caller> authenticate(@Nullable String header, String address) {
        return identify(header).map(caller -> caller.from(address));
    }

    private Future<Caller> identify(@Nullable String header) {
        if (header == null && !credentials.needed()) {
            return Future.succeededFuture(credentials.owner().standIn());
        }
        if (header == null || !header.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
            return refused(
                    "this call needs the header 'authorization: Bearer TOKEN'. `berth token create` makes a token, and the owner's is in $BERTH_HOME/token.");
        }
        String offered = header.substring(SCHEME.length()).strip();
        Optional<Caller> known =
                credentials.owner().check(offered).or(() -> credentials.local().check(offered));
        if (known.isPresent()) {
            return Future.succeededFuture(known.get());
        }
        if (LocalCredentials.isOne(offered)) {
            return refused("that local credential has expired, or is another node's. Try again.");
        }
        if (Sessions.isOne(offered)) {
            return credentials
                    .sessions()
                    .check(offered, credentials.needed())
                    .map(this::whileItsTokenHolds)
                    .orElseGet(() -> refused("this browser's sign-in has ended. Run `berth ui` for a new link."));
        }
        return UserToken.parse(offered).map(this::holderOf).orElseGet(Authenticator::unknown);
    }

    private Future<Caller> holderOf(UserToken token) {
        return lookUp(token.id())
                .compose(found -> found.filter(record ->
                                MessageDigest.isEqual(record.getSecretSha256().toByteArray(), token.secretHash()))
                        .map(record -> unlessRevoked(
                                record,
                                new Caller(
                                        record.getUser(),
                                        record.getAdmin(),
                                        Caller.Proof.USER_TOKEN,
                                        record.getId(),
                                        "")))
                        .orElseGet(Authenticator::unknown));
    }

    private Future<Caller> whileItsTokenHolds(Caller session) {
        if (session.tokenId().isEmpty()) {
            return Future.succeededFuture(session);
        }
        return lookUp(session.tokenId())
                .compose(found ->
                        found.map(record -> unlessRevoked(record, session)).orElseGet(Authenticator::unknown));
    }

    private Future<Optional<TokenRecord>> lookUp(String id) {
        return Timeouts.within(
                        vertx,
                        LOOKUP_PATIENCE,
                        tokens.find(id),
                        () -> new BerthException(
                                ErrorCode.UNAVAILABLE, "the leader is not answering. Try again in a moment."))
                .recover(failure -> Future.failedFuture(new BerthException(
                        ErrorCode.UNAVAILABLE,
                        "the token cannot be checked: " + Bus.refusal(failure).sentence())));
    }

    private static Future<Caller> unlessRevoked(TokenRecord token, Caller holder) {
        return token.getRevokeTime() == 0
                ? Future.succeededFuture(holder)
                : refused("token " + token.getId() + " has been revoked. Ask an admin for a new one.");
    }

    private static Future<Caller> unknown() {
        return refused(
                "that token is neither one of this cluster's nor the one in this node's $BERTH_HOME/token. On the command line, BERTH_TOKEN overrides any other.");
    }

    private static Future<Caller> refused(String sentence) {
        return Future.failedFuture(new BerthException(ErrorCode.UNAUTHENTICATED, sentence));
    }
}
