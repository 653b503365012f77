package io.berth.cli.commands;

import io.berth.cli.client.Login;
import picocli.CommandLine.Command;

@Command(
        description = {"Forget the cluster that you logged in to.", "The token stays valid until it is revoked."},
        footer = {"  berth logout"})
public final class LogoutCommand implements BerthCommand {
    @Override
    public int run(Invocation invocation) {
        invocation.terminal().say(Login.remove(invocation.ownHome()) ? "logged out" : "you were not logged in");
        return OK;
    }
}
