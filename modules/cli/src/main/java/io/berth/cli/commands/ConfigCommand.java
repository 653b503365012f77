package io.berth.cli.commands;

import io.berth.api.Text;
import io.berth.cli.output.ConfigReport;
import io.berth.config.Configuration;
import io.berth.config.Setting;
import io.berth.config.Spelling;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        description = {
            "Show each setting and where it comes from.",
            "These are what a node would get if you started it now, from this shell. *** stands for what may be a secret, and `berth hardware` shows what is detected."
        },
        footer = {
            "  berth config",
            "  berth config kill_grace ports",
            "  berth config --config new.yaml    # check a file before you use it",
            "  berth config ports.grpc --json | jq -r '.settings[0].value'"
        })
public final class ConfigCommand implements BerthCommand {
    @Parameters(paramLabel = "KEY", description = "Only these settings, or all that are under them.")
    List<String> keys = new ArrayList<>();

    @Mixin
    JsonOption json = new JsonOption();

    @Override
    public int run(Invocation invocation) {
        Configuration configuration = Configuration.read(
                invocation.home(), invocation.config(), invocation.caller().environment());
        Optional<Path> file = configuration.file().map(Path::toAbsolutePath);
        ConfigReport report = new ConfigReport(
                invocation.home(),
                file,
                chosenOf(configuration.settings()),
                configuration.loaded().warnings(),
                file.filter(invocation.node()::startedBeforeChangeOf).isPresent());
        if (json.enabled) {
            report.printJson(invocation.terminal());
        } else {
            report.print(invocation.terminal(), keys.isEmpty());
        }
        invocation
                .login()
                .ifPresent(login -> invocation
                        .terminal()
                        .say("these are this machine's settings, not those of " + login + ", where you are logged in"));
        return OK;
    }

    private List<Setting> chosenOf(List<Setting> all) {
        for (String key : keys) {
            if (all.stream().noneMatch(setting -> setting.isUnder(key))) {
                throw new UsageException("unknown setting '" + Text.abbreviate(key, 40) + "'."
                        + Spelling.suggestion(key, keysAndSections(all)));
            }
        }
        return all.stream()
                .filter(setting -> keys.isEmpty() || keys.stream().anyMatch(setting::isUnder))
                .toList();
    }

    private static Set<String> keysAndSections(List<Setting> settings) {
        Set<String> names = new HashSet<>();
        for (Setting setting : settings) {
            names.addAll(setting.names());
            names.add(setting.key().split("\\.", 2)[0]);
        }
        return names;
    }
}
