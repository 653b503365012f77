package io.berth.hardware;

import java.util.Optional;

/** A probe that is there wherever its tool is installed. */
abstract class ToolProbe implements GpuProbe {
    final Tool tool;
    private final String name;

    ToolProbe(Platform platform, String name, String... usualDirectories) {
        this.name = name;
        this.tool = platform.tool(name, usualDirectories);
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Optional<String> absence() {
        return tool.absence();
    }
}
