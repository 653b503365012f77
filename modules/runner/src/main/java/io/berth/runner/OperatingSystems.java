package io.berth.runner;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.runner.linux.Linux;
import io.berth.runner.macos.MacOs;
import io.berth.runner.os.OperatingSystem;
import io.berth.runner.windows.Windows;

/** The one place that knows which systems can run jobs. */
final class OperatingSystems {
    private OperatingSystems() {}

    static OperatingSystem current() {
        return named(System.getProperty("os.name"));
    }

    static OperatingSystem named(String name) {
        if (name.equals("Linux")) {
            return new Linux();
        }
        if (name.startsWith("Mac")) {
            return new MacOs();
        }
        if (name.startsWith("Windows")) {
            return new Windows();
        }
        throw new BerthException(
                ErrorCode.UNAVAILABLE,
                "Berth cannot run jobs on " + name + ". Start the worker on Linux, macOS or Windows.");
    }
}
