package io.berth.service.access;

import io.berth.api.bus.TokenId;
import io.berth.api.bus.Tokens;
import io.berth.api.records.TokenRecord;
import io.berth.cluster.bus.Addresses;
import io.berth.cluster.bus.Bus;
import io.vertx.core.Future;
import java.util.List;
import java.util.Optional;

/** The cluster's tokens. Nothing is cached, so a revocation holds on every node as soon as it is answered. */
public interface TokenStore {
    Future<Optional<TokenRecord>> find(String id);

    Future<List<TokenRecord>> list();

    Future<?> put(TokenRecord token);

    static TokenStore over(Bus bus) {
        return new TokenStore() {
            @Override
            public Future<Optional<TokenRecord>> find(String id) {
                return bus.request(
                                Addresses.FIND_TOKEN,
                                TokenId.newBuilder().setId(id).build())
                        .map(found -> found.getTokensList().stream().findFirst());
            }

            @Override
            public Future<List<TokenRecord>> list() {
                return bus.request(Addresses.LIST_TOKENS, Addresses.NOTHING).map(Tokens::getTokensList);
            }

            @Override
            public Future<?> put(TokenRecord token) {
                return bus.request(Addresses.PUT_TOKEN, token);
            }
        };
    }
}
