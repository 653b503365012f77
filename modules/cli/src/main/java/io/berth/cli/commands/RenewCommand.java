package io.berth.cli.commands;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Pilots;
import io.berth.api.v1.Node;
import io.berth.cli.client.BerthClient;
import io.berth.cli.output.Json;
import io.berth.cli.output.Printable;
import io.berth.cli.output.RenewalViews;
import io.berth.cli.output.RenewalViews.Renewed;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        description = {
            "Give running nodes new keys and certificates.",
            "Nothing restarts, and jobs go on. Each node also reads its tls.cert_file again."
        },
        footer = {"  berth nodes renew          # every node", "  berth nodes renew gpu-7"})
public final class RenewCommand implements BerthCommand {
    @Parameters(paramLabel = "NAME", description = "Default: every master and worker.")
    List<String> names = new ArrayList<>();

    @Mixin
    JsonOption json = new JsonOption();

    @Override
    public int run(Invocation invocation) {
        BerthClient client = invocation.connect();
        List<String> wanted = names.isEmpty() ? members(client) : names;
        List<Renewed> renewed = new ArrayList<>();
        for (String name : wanted) {
            try {
                renewed.add(new Renewed(name, client.renewCertificate(name)));
            } catch (BerthException refusal) {
                if (refusal.code() == ErrorCode.FORBIDDEN || refusal.code() == ErrorCode.UNAUTHENTICATED) {
                    throw refusal;
                }
                invocation.terminal().say(Printable.line(name + " was not renewed: " + refusal.sentence()));
            }
        }
        if (json.enabled) {
            Json.print(invocation.terminal(), out -> out.array(renewed, RenewalViews::json));
        } else {
            renewed.forEach(node -> invocation.terminal().print(RenewalViews.line(node)));
        }
        return renewed.size() == wanted.size() ? OK : FAILED;
    }

    private static List<String> members(BerthClient client) {
        return client.listNodes().stream()
                .filter(node -> !node.getRole().equals(Pilots.ROLE))
                .map(Node::getName)
                .toList();
    }
}
