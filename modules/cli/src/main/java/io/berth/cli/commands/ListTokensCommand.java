package io.berth.cli.commands;

import io.berth.api.v1.Token;
import io.berth.cli.output.Json;
import io.berth.cli.output.TokenViews;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        description = {"List the tokens that users log in with.", "An admin sees all of them, and a user their own."},
        footer = {"  berth token list", "  berth token create ada"})
public final class ListTokensCommand implements BerthCommand {
    @Mixin
    JsonOption json = new JsonOption();

    @Override
    public int run(Invocation invocation) {
        List<Token> tokens = invocation.connect().listTokens();
        if (json.enabled) {
            Json.print(invocation.terminal(), out -> out.array(tokens, TokenViews::json));
        } else {
            TokenViews.table(invocation.terminal()).print(tokens);
        }
        return OK;
    }
}
