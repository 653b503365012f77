package io.berth.cli.commands;

import io.berth.api.v1.Token;
import io.berth.cli.output.Json;
import io.berth.cli.output.Printable;
import io.berth.cli.output.TokenViews;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        description = {"Revoke a token, on every node.", "Its open calls end within seconds. Its jobs are left alone."},
        footer = {"  berth token revoke 3f9c01ab77d2"})
public final class RevokeTokenCommand implements BerthCommand {
    @Parameters(paramLabel = "ID", description = "As `berth token list` shows it.")
    String id = "";

    @Mixin
    JsonOption json = new JsonOption();

    @Override
    public int run(Invocation invocation) {
        Token token = invocation.connect().revokeToken(id);
        if (json.enabled) {
            Json.print(invocation.terminal(), out -> TokenViews.json(out, token));
        } else {
            invocation.terminal().print(Printable.line(token.getId()) + " revoked");
        }
        return OK;
    }
}
