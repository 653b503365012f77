package io.berth.service.access;

import static io.berth.service.Fakes.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Limits;
import io.berth.api.UserToken;
import io.berth.api.bus.Claim;
import io.berth.api.records.TokenRecord;
import io.berth.api.v1.CreateTokenRequest;
import io.berth.api.v1.CreateTokenResponse;
import io.berth.api.v1.RevokeTokenRequest;
import io.berth.api.v1.Token;
import io.berth.service.calls.Caller;
import io.berth.service.calls.Caller.Proof;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TokensTest {
    private static final Caller ADMIN = new Caller("root", true, Proof.OWNER_TOKEN);
    private static final Caller ADA = new Caller("ada", false, Proof.OPERATING_SYSTEM);
    private static final Vertx VERTX = Vertx.vertx();

    private final MemoryTokens store = new MemoryTokens();
    private final TokenMethods methods =
            new TokenMethods(store, "f".repeat(32), Clock.fixed(Instant.ofEpochSecond(7), ZoneOffset.UTC));
    private final AtomicLong nanos = new AtomicLong();
    private final LocalCredentials local = new LocalCredentials(nanos::get);
    private OwnerToken owner;
    private Authenticator authenticator;
    private String ownersToken;

    @BeforeEach
    void open(@TempDir Path home) throws IOException {
        owner = OwnerToken.open(home.resolve("token"), "root");
        ownersToken = Files.readString(home.resolve("token")).strip();
        authenticator = new Authenticator(
                VERTX,
                store,
                new Authenticator.Credentials(owner, local, new Sessions(owner, Clock.systemUTC()), true),
                Duration.ofMillis(5));
    }

    @AfterAll
    static void close() {
        await(VERTX.close());
    }

    @Test
    void tokenStandsForItsUserAndOnlyItsHashIsKept() {
        CreateTokenResponse made = create(ADMIN, "ada", false);

        assertThat(who(made.getBearer()))
                .isEqualTo(new Caller(
                        "ada", false, Proof.USER_TOKEN, made.getToken().getId(), ""));
        assertThat(who(create(ADMIN, "ops", true).getBearer()).admin()).isTrue();
        assertThat(store.byId.toString())
                .contains(made.getToken().getId())
                .doesNotContain(UserToken.parse(made.getBearer()).orElseThrow().secret());
    }

    @Test
    void knownIdWithAnotherSecretIsRefused() {
        UserToken real =
                UserToken.parse(create(ADMIN, "ada", false).getBearer()).orElseThrow();

        assertThatThrownBy(() -> who(new UserToken(real.id(), "0".repeat(48), real.authority()).text()))
                .hasMessageStartingWith("UNAUTHENTICATED");
    }

    @Test
    void revokingRefusesTheNextCallAndEndsAnOpenOne() {
        CreateTokenResponse made = create(ADMIN, "ada", false);
        Future<Void> open = openCall(made.getBearer());
        assertThat(open.isComplete()).isFalse();

        assertThat(revoke(ADA, made).hasRevokeTime()).isTrue();

        assertThatThrownBy(() -> who(made.getBearer())).hasMessageContainingAll("UNAUTHENTICATED", "revoked");
        assertThatThrownBy(() -> await(open)).hasMessageContaining("revoked");
    }

    @Test
    void withNoLeaderAUsersTokenIsUnavailableAndTheOwnersStillWorks() {
        String token = create(ADMIN, "ada", false).getBearer();
        Future<Void> open = openCall(token);
        store.leaderless = true;

        assertThatThrownBy(() -> who(token))
                .hasMessage("UNAVAILABLE: the token cannot be checked: there is no leader.");
        assertThatThrownBy(() -> await(open)).hasMessageStartingWith("UNAVAILABLE");
        assertThat(who(ownersToken)).isEqualTo(ADMIN);
    }

    @Test
    void userMakesOnlyTheirOwnPlainTokensAndNeverWithAToken() {
        Caller byToken = who(create(ADA, "ada", false).getBearer());

        assertThatThrownBy(() -> create(ADA, "bob", false)).hasMessageStartingWith("FORBIDDEN");
        assertThatThrownBy(() -> create(ADA, "ada", true)).hasMessageStartingWith("FORBIDDEN");
        assertThatThrownBy(() -> create(byToken, "ada", false)).hasMessageStartingWith("FORBIDDEN");
        IntStream.range(1, Limits.OWN_TOKENS).forEach(more -> create(ADA, "ada", false));
        assertThatThrownBy(() -> create(ADA, "ada", false)).hasMessageStartingWith("TOO_LARGE");
    }

    @Test
    void userSeesAndRevokesOnlyTheirOwn() {
        CreateTokenResponse own = create(ADMIN, "ada", false);
        CreateTokenResponse bobs = create(ADMIN, "bob", false);

        assertThat(await(methods.list(ADA)).getTokensList()).containsExactly(own.getToken());
        assertThat(await(methods.list(ADMIN)).getTokensList()).hasSize(2);
        assertThatThrownBy(() -> revoke(ADA, bobs)).hasMessageStartingWith("FORBIDDEN");
    }

    @Test
    void userMustLookLikeAnAccount() {
        for (String name : List.of("", "..", "a/b", "-rf", "a b", "a\n", "x".repeat(65))) {
            assertThatThrownBy(() -> create(ADMIN, name, false)).hasMessageStartingWith("BAD_REQUEST");
        }
    }

    @Test
    void localCredentialIsGoodOnlyUnalteredOnItsOwnNodeAndForAMinute() {
        String credential = local.issue("ada", false);
        String promoted = local.issue("ada", true);
        String spliced =
                promoted.substring(0, promoted.lastIndexOf('.')) + credential.substring(credential.lastIndexOf('.'));

        assertThat(who(credential)).isEqualTo(ADA);
        for (String other : List.of(spliced, new LocalCredentials(nanos::get).issue("ada", false), "local.", ".")) {
            assertThatThrownBy(() -> who(other)).hasMessageStartingWith("UNAUTHENTICATED");
        }
        nanos.addAndGet(LocalCredentials.LIFE.toNanos());
        assertThatThrownBy(() -> who(credential)).hasMessageContaining("expired");
    }

    @Test
    void sessionEndsWithItsTokenItsAgeOrTheOwnersTokenAndCannotRenewItself(@TempDir Path otherHome) {
        CreateTokenResponse made = create(ADMIN, "ada", false);
        Claim claim = who(made.getBearer()).claimForSession();
        String session = new Sessions(owner, Clock.systemUTC()).issue(claim);
        String old = new Sessions(owner, Clock.offset(Clock.systemUTC(), Sessions.LIFE.negated())).issue(claim);
        String foreign =
                new Sessions(OwnerToken.open(otherHome.resolve("token"), "root"), Clock.systemUTC()).issue(claim);

        assertThat(who(session))
                .isEqualTo(
                        new Caller("ada", false, Proof.SESSION, made.getToken().getId(), ""));
        assertThatThrownBy(() -> who(session).claimForSession()).hasMessageStartingWith("FORBIDDEN");
        assertThatThrownBy(() -> create(who(session), "ada", false)).hasMessageStartingWith("FORBIDDEN");
        assertThatThrownBy(() -> who(old)).hasMessageContaining("sign-in has ended");
        assertThatThrownBy(() -> who(foreign)).hasMessageContaining("sign-in has ended");
        revoke(ADMIN, made);
        assertThatThrownBy(() -> who(session)).hasMessageContaining("revoked");
    }

    @Test
    void withAuthNoneACallerWithoutATokenIsTheOwnerButAWrongOneIsStillRefused() {
        Authenticator strict = authenticator;
        assertThatThrownBy(() -> await(strict.authenticate(null, ""))).hasMessageStartingWith("UNAUTHENTICATED");

        authenticator = new Authenticator(
                VERTX,
                store,
                new Authenticator.Credentials(owner, local, new Sessions(owner, Clock.systemUTC()), false),
                Duration.ofMillis(5));

        assertThat(await(authenticator.authenticate(null, "10.0.0.7")).describe())
                .isEqualTo("root (no token, 10.0.0.7)");
        assertThat(who(create(ADMIN, "ada", false).getBearer()).admin()).isFalse();
        assertThatThrownBy(() -> who("wrong")).hasMessageStartingWith("UNAUTHENTICATED");
        String session = new Sessions(owner, Clock.systemUTC())
                .issue(await(authenticator.authenticate(null, "")).claimForSession());
        assertThatThrownBy(() -> create(who(session), "ada", true))
                .hasMessageContaining("cannot make another credential");
        assertThatThrownBy(() -> await(strict.authenticate("Bearer " + session, "")))
                .hasMessageContaining("sign-in has ended");
    }

    private CreateTokenResponse create(Caller caller, String user, boolean admin) {
        return await(methods.create(
                caller,
                CreateTokenRequest.newBuilder().setUser(user).setAdmin(admin).build()));
    }

    private Token revoke(Caller caller, CreateTokenResponse made) {
        return await(methods.revoke(
                caller,
                RevokeTokenRequest.newBuilder().setId(made.getToken().getId()).build()));
    }

    private Future<Void> openCall(String token) {
        return authenticator.admit(
                "Bearer " + token, "", caller -> Promise.<Void>promise().future());
    }

    private Caller who(String token) {
        List<Caller> admitted = new ArrayList<>();
        await(authenticator.admit("Bearer " + token, "", caller -> {
            admitted.add(caller);
            return Future.succeededFuture();
        }));
        return admitted.get(0);
    }

    private static final class MemoryTokens implements TokenStore {
        final Map<String, TokenRecord> byId = new ConcurrentHashMap<>();
        volatile boolean leaderless;

        @Override
        public Future<Optional<TokenRecord>> find(String id) {
            return leaderless
                    ? Future.failedFuture(new BerthException(ErrorCode.UNAVAILABLE, "there is no leader."))
                    : Future.succeededFuture(Optional.ofNullable(byId.get(id)));
        }

        @Override
        public Future<List<TokenRecord>> list() {
            return Future.succeededFuture(List.copyOf(byId.values()));
        }

        @Override
        public Future<?> put(TokenRecord token) {
            byId.put(token.getId(), token);
            return Future.succeededFuture();
        }
    }
}
