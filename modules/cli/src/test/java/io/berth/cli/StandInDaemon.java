package io.berth.cli;

import io.berth.cli.commands.BerthCommand;

/** The daemon's commands, of which a test gives only {@code start}. */
interface StandInDaemon extends NodeCommands {
    @Override
    default BerthCommand create(NodeCommand command) {
        throw new AssertionError(command + " was built although nobody named it");
    }
}
