package io.berth.cli.commands;

import io.berth.api.v1.SignInCode;
import io.berth.cli.client.BerthClient;
import io.berth.cli.output.Json;
import io.berth.cli.output.Printable;
import io.berth.cli.output.Terminal;
import io.berth.config.HostPort;
import io.berth.config.Membership;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = {
            "Open the dashboard.",
            "It prints a link that signs a browser in, and opens it where there is a desktop. The link works once, for five minutes. The browser then stays signed in for 30 days."
        },
        footer = {"  berth ui", "  berth ui --no-open"})
public final class UiCommand implements BerthCommand {
    @Option(names = "--no-open", description = "Only print the link.")
    boolean onlyPrint;

    @Mixin
    JsonOption json = new JsonOption();

    @Override
    public int run(Invocation invocation) {
        BerthClient client = invocation.connectOrStart();
        SignInCode code = client.createSignInCode();
        HostPort address = new HostPort(code.getHost().isEmpty() ? client.host() : code.getHost(), code.getPort());
        String link = (code.getHttps() ? "https://" : "http://") + address + "/#/sign-in?code=" + code.getCode();
        Terminal terminal = invocation.terminal();
        if (json.enabled) {
            Json.print(
                    terminal,
                    out -> out.beginObject()
                            .field("url", link)
                            .field("valid_seconds", code.getValidSeconds())
                            .endObject());
            return OK;
        }
        terminal.print(Printable.line(link));
        Map<String, String> environment = invocation.caller().environment();
        if (environment.containsKey("SSH_CONNECTION") && !code.getHttps()) {
            terminal.say("from your own machine, first run `ssh -N -L " + code.getPort() + ":" + address + " THIS-HOST`"
                    + (address.host().equals(Membership.LOOPBACK) ? "" : ", and put 127.0.0.1 in the link"));
        }
        if (!onlyPrint) {
            Browser.open(link, environment, invocation.ownHome()).ifPresent(terminal::say);
        }
        return OK;
    }
}
