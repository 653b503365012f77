package io.berth.cli;

import io.berth.cli.commands.BerthCommand;

/** The daemon's commands, of which a test gives only {@code start}. */
interface StandInDaemon extends NodeCommands {
    @Override
    default BerthCommand setup() {
        throw new AssertionError("setup was built although nobody named it");
    }

    @Override
    default BerthCommand invite() {
        throw new AssertionError("invite was built although nobody named it");
    }

    @Override
    default BerthCommand hardware() {
        return setup();
    }

    @Override
    default BerthCommand pilot() {
        throw new AssertionError("pilot was built although nobody named it");
    }
}
