package io.berth.service.access;

import com.google.protobuf.ByteString;
import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Limits;
import io.berth.api.Text;
import io.berth.api.Timestamps;
import io.berth.api.UserToken;
import io.berth.api.records.TokenRecord;
import io.berth.api.v1.CreateTokenRequest;
import io.berth.api.v1.CreateTokenResponse;
import io.berth.api.v1.ListTokensResponse;
import io.berth.api.v1.RevokeTokenRequest;
import io.berth.api.v1.Token;
import io.berth.service.calls.Caller;
import io.berth.service.calls.Checks;
import io.vertx.core.Future;
import java.security.SecureRandom;
import java.time.Clock;
import java.util.Comparator;
import java.util.regex.Pattern;

/** Makes, lists and revokes tokens. It holds no state. */
public final class TokenMethods {
    private static final Pattern ACCOUNT = Pattern.compile("[A-Za-z0-9_][A-Za-z0-9._@$-]{0,63}");

    private final TokenStore store;
    private final String authority;
    private final Clock clock;
    private final SecureRandom random = new SecureRandom();

    /** {@code authority} is the fingerprint that each token carries. */
    public TokenMethods(TokenStore store, String authority, Clock clock) {
        this.store = store;
        this.authority = authority;
        this.clock = clock;
    }

    public Future<CreateTokenResponse> create(Caller caller, CreateTokenRequest request) {
        Checks.require(
                ACCOUNT.matcher(request.getUser()).matches(),
                "'" + Text.abbreviate(request.getUser(), 40)
                        + "' is not an account's name. Use up to 64 letters, digits and ._@$- with no mark first.");
        UserToken token = UserToken.generate(random, authority);
        TokenRecord record = TokenRecord.newBuilder()
                .setId(token.id())
                .setUser(request.getUser())
                .setAdmin(request.getAdmin())
                .setSecretSha256(ByteString.copyFrom(token.secretHash()))
                .setCreateTime(clock.millis())
                .setCreatedBy(caller.account())
                .build();
        return permit(caller, request)
                .compose(permitted -> store.put(record))
                .map(CreateTokenResponse.newBuilder()
                        .setBearer(token.text())
                        .setToken(view(record))
                        .build());
    }

    public Future<ListTokensResponse> list(Caller caller) {
        return store.list()
                .map(tokens -> ListTokensResponse.newBuilder()
                        .addAllTokens(tokens.stream()
                                .filter(token -> controls(caller, token))
                                .sorted(Comparator.comparingLong(TokenRecord::getCreateTime))
                                .map(TokenMethods::view)
                                .toList())
                        .build());
    }

    public Future<Token> revoke(Caller caller, RevokeTokenRequest request) {
        String id = request.getId();
        // It is not quoted, since it may be a whole token.
        Checks.require(UserToken.isId(id), "a token's id is 12 hexadecimal digits; `berth token list` shows them.");
        return store.find(id).compose(found -> {
            TokenRecord token = found.orElseThrow(() -> new BerthException(
                    ErrorCode.NOT_FOUND, "there is no token " + id + "; `berth token list` shows them."));
            if (!controls(caller, token)) {
                caller.requireAdmin("revoke another user's token");
            }
            if (token.getRevokeTime() != 0) {
                return Future.succeededFuture(view(token));
            }
            TokenRecord revoked =
                    token.toBuilder().setRevokeTime(clock.millis()).build();
            return store.put(revoked).map(view(revoked));
        });
    }

    private Future<Void> permit(Caller caller, CreateTokenRequest request) {
        caller.requireNoSession();
        if (caller.admin()) {
            return Future.succeededFuture();
        }
        if (request.getAdmin() || !request.getUser().equals(caller.account())) {
            caller.requireAdmin(request.getAdmin() ? "make an admin's token" : "make a token for another user");
        }
        // Or a stolen token could make others that outlive its revocation.
        if (caller.proof() != Caller.Proof.OPERATING_SYSTEM) {
            caller.requireAdmin("use one token to make another");
        }
        return store.list().compose(tokens -> {
            long made = tokens.stream()
                    .filter(token -> token.getCreatedBy().equals(caller.account()))
                    .count();
            if (made >= Limits.OWN_TOKENS) {
                throw new BerthException(
                        ErrorCode.TOO_LARGE,
                        "you have made your limit of " + Limits.OWN_TOKENS + " tokens. Ask an admin for the next.");
            }
            return Future.succeededFuture();
        });
    }

    private static boolean controls(Caller caller, TokenRecord token) {
        return caller.admin() || (token.getUser().equals(caller.account()) && !token.getAdmin());
    }

    private static Token view(TokenRecord record) {
        Token.Builder token = Token.newBuilder()
                .setId(record.getId())
                .setUser(record.getUser())
                .setAdmin(record.getAdmin())
                .setCreateTime(Timestamps.ofMillis(record.getCreateTime()))
                .setCreatedBy(record.getCreatedBy());
        if (record.getRevokeTime() != 0) {
            token.setRevokeTime(Timestamps.ofMillis(record.getRevokeTime()));
        }
        return token.build();
    }
}
