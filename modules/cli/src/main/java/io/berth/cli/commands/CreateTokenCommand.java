package io.berth.cli.commands;

import io.berth.api.v1.CreateTokenResponse;
import io.berth.cli.output.Json;
import io.berth.cli.output.Printable;
import io.berth.cli.output.TokenViews;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = {
            "Make a token for `berth login`, and print it.",
            "Only its hash is kept, so it cannot be shown again."
        },
        footer = {"  berth token create ada", "  berth token create ci --admin > ci.token"})
public final class CreateTokenCommand implements BerthCommand {
    @Parameters(paramLabel = "USER", description = "The Unix account that it stands for.")
    String user = "";

    @Option(names = "--admin", description = "Let it read and change every job, node and token.")
    boolean admin;

    @Mixin
    JsonOption json = new JsonOption();

    @Override
    public int run(Invocation invocation) {
        CreateTokenResponse created = invocation.connect().createToken(user, admin);
        if (json.enabled) {
            Json.print(
                    invocation.terminal(),
                    out -> TokenViews.fields(out.beginObject(), created.getToken())
                            .field("token", created.getBearer())
                            .endObject());
        } else {
            invocation.terminal().print(Printable.line(created.getBearer()));
        }
        return OK;
    }
}
