package io.berth.cli.commands;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.UserToken;
import io.berth.api.v1.GetCallerResponse;
import io.berth.cli.caller.Caller;
import io.berth.cli.client.BerthClient;
import io.berth.cli.client.Login;
import io.berth.cli.client.TokenText;
import io.berth.cli.client.TokenVariable;
import io.berth.cli.output.Terminal;
import io.berth.config.ConfigException;
import io.berth.config.HostPort;
import java.io.Console;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = {
            "Send your commands to a cluster.",
            "You need a token, which an admin makes with `berth token create`. It is read from BERTH_TOKEN, or else from stdin or a prompt."
        },
        footer = {
            "  berth login https://gpu-1:50051",
            "  berth login gpu-1 gpu-2 gpu-3 < ada.token    # carries on if one is away",
            "  berth login gpu-1.lab.example --ca-file lab.pem --cert-file ada.pem"
        })
public final class LoginCommand implements BerthCommand {

    @Parameters(
            paramLabel = "URL",
            arity = "1..*",
            split = ",",
            converter = NodeUrl.class,
            description = "Any of the cluster's nodes. The default port is 50051.")
    Set<HostPort> nodes = new LinkedHashSet<>();

    @Option(names = "--ca-file", paramLabel = "FILE", description = "The authority of the site's own certificates.")
    @Nullable
    String caFile;

    @Option(names = "--cert-file", paramLabel = "FILE", description = "Your certificate, if the site requires one.")
    @Nullable
    String certFile;

    @Option(names = "--key-file", paramLabel = "FILE", description = "Its key, unless that is in the same file.")
    @Nullable
    String keyFile;

    @Override
    public int run(Invocation invocation) {
        if (keyFile != null && certFile == null) {
            throw new UsageException("--key-file needs --cert-file");
        }
        Caller caller = invocation.caller();
        String token = TokenVariable.in(caller.environment()).orElseGet(LoginCommand::askForToken);
        Login login = new Login(
                List.copyOf(nodes),
                token,
                UserToken.parse(token).map(UserToken::authority).orElse(""),
                absolute(caller, caFile),
                absolute(caller, certFile),
                absolute(caller, keyFile));
        GetCallerResponse who = tryEachNode(login, invocation.terminal());
        login.write(invocation.ownHome());
        invocation
                .terminal()
                .say("logged in to " + login + " as " + who.getUser() + (who.getAdmin() ? ", an admin" : "")
                        + "; `berth logout` undoes it");
        return OK;
    }

    /** A node that is away is kept for later, but one that refuses would only refuse in the middle of a failover. */
    private static GetCallerResponse tryEachNode(Login login, Terminal terminal) {
        List<GetCallerResponse> answers = new ArrayList<>();
        List<String> absences = new ArrayList<>();
        for (HostPort node : login.nodes()) {
            try {
                answers.add(BerthClient.of(login.withOnly(node), terminal::say).getCaller());
            } catch (BerthException failure) {
                if (failure.code() != ErrorCode.UNAVAILABLE) {
                    throw failure;
                }
                absences.add(failure.sentence());
            }
        }
        if (answers.isEmpty()) {
            throw new BerthException(
                    ErrorCode.UNAVAILABLE,
                    String.join("\n", absences)
                            + "\nThe port is the node's ports.grpc, which takes logins once bind_addr or tls.enabled is set.");
        }
        absences.forEach(terminal::warn);
        return answers.get(0);
    }

    @SuppressWarnings("SystemConsoleNull") // It is null off a terminal on Java 17, 21 and 25.
    private static String askForToken() {
        Console console = System.console();
        if (console != null) {
            char[] typed = console.readPassword("Token: ");
            return TokenText.tokenIn(typed == null ? "" : new String(typed), "what you typed");
        }
        try {
            return TokenText.tokenIn(TokenText.firstLine(System.in), "stdin");
        } catch (IOException e) {
            throw ConfigException.cannot("read the token from stdin", e, "Set BERTH_TOKEN instead.");
        }
    }

    private static Optional<Path> absolute(Caller caller, @Nullable String file) {
        return Optional.ofNullable(file)
                .map(name -> Path.of(caller.directory()).resolve(name).normalize());
    }
}
