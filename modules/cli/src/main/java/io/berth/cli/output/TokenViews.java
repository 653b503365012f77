package io.berth.cli.output;

import io.berth.api.v1.Token;

/** Tokens, for people and for scripts. */
public final class TokenViews {
    private TokenViews() {}

    public static Table<Token> table(Terminal terminal) {
        return new Table<Token>(terminal)
                .column("ID", Token::getId)
                .column("USER", Token::getUser)
                .column("ROLE", token -> token.getAdmin() ? "admin" : "user")
                .column("CREATED", token -> Times.local(token.getCreateTime()))
                .column("BY", Token::getCreatedBy)
                .column("REVOKED", token -> token.hasRevokeTime() ? Times.local(token.getRevokeTime()) : "");
    }

    public static void json(Json json, Token token) {
        fields(json.beginObject(), token).endObject();
    }

    /** The members alone, for an object that adds its own. */
    public static Json fields(Json json, Token token) {
        return json.field("id", token.getId())
                .field("user", token.getUser())
                .field("admin", token.getAdmin())
                .time("create_time", token.getCreateTime())
                .field("created_by", token.getCreatedBy())
                .field("revoked", token.hasRevokeTime())
                .time("revoke_time", token.hasRevokeTime() ? token.getRevokeTime() : null);
    }
}
