package io.berth.main.backup;

import com.google.common.net.InetAddresses;
import io.berth.api.Text;
import io.berth.cli.commands.BerthCommand;
import io.berth.cli.commands.Invocation;
import io.berth.cli.output.Fields;
import io.berth.cli.output.Json;
import io.berth.cli.output.Terminal;
import io.berth.config.ConfigException;
import io.berth.config.Home;
import io.berth.store.StoreException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = {
            "Bring a backup back, on this machine or another.",
            "This node becomes the cluster's only master. What its home held is moved aside, and nothing is started."
        },
        footer = {
            "  berth restore berth.zip",
            "  berth restore --hold --bind-addr 10.0.0.7 berth.zip    # on a new machine, for the same workers"
        })
public final class RestoreCommand implements BerthCommand {
    @Parameters(paramLabel = "FILE", description = "A file from `berth backup`.")
    Path file = Path.of("");

    @Option(
            names = "--hold",
            description = "Hold every job that had not ended, since it may have run after the backup.")
    boolean hold;

    @Option(
            names = "--bind-addr",
            paramLabel = "IP",
            description = "Where to listen. Default: as before if this machine has that address, and else loopback.")
    @Nullable
    String bindAddress;

    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    @Override
    public int run(Invocation invocation) {
        if (bindAddress != null
                && !(InetAddresses.isInetAddress(bindAddress) && RestoredSettings.isAddressHere(bindAddress))) {
            throw new ConfigException("--bind-addr: '" + Text.abbreviate(bindAddress, 60)
                    + "' is not one of this machine's IP addresses. Give one, or 0.0.0.0 for all of them.");
        }
        Home home = invocation.home();
        Path configFile = invocation.config().orElse(home.configFile()).toAbsolutePath();
        Restore.Result result;
        try {
            result = new Restore(home, configFile, Optional.ofNullable(bindAddress), hold).from(file, Instant.now());
        } catch (StoreException failure) {
            throw new ConfigException("Nothing was restored from " + file + ": " + failure.getMessage(), failure);
        }
        List<String> cautions = Advice.cautions(result, hold);
        List<String> steps = Advice.steps(result);
        Terminal terminal = invocation.terminal();
        if (json) {
            Json.print(terminal, out -> write(out, home, result, cautions, steps));
            return OK;
        }
        print(terminal, home, result);
        cautions.forEach(caution -> terminal.say("warning: " + caution));
        terminal.say("next:\n  - " + String.join("\n  - ", steps));
        return OK;
    }

    private void print(Terminal terminal, Home home, Restore.Result result) {
        Manifest manifest = result.manifest();
        Fields fields =
                new Fields(terminal).add("Restored", manifest.node() + " as of " + manifest.time() + ", into " + home);
        Summary.add(fields, result.contents())
                .add("Logs", result.hasLogs() ? "those on " + manifest.node() : "only their ends")
                .add("Held", hold ? Text.count(result.heldJobs().size(), "job") : "")
                .add("Next id", Long.toString(result.nextJobId()))
                .add("Settings", String.join("; ", result.settings().changes()))
                .add("Set aside", result.setAside().map(Path::toString).orElse(""))
                .print();
    }

    private static void write(Json json, Home home, Restore.Result result, List<String> cautions, List<String> steps) {
        Summary.write(json.beginObject(), result.manifest(), result.contents())
                .field("home", home.toString())
                .field("logs", result.hasLogs())
                .field("next_job_id", Long.toString(result.nextJobId()))
                .field("set_aside", result.setAside().map(Path::toString).orElse(""))
                .key("held_jobs")
                .array(result.heldJobs(), (out, id) -> out.text(id.toString()))
                .key("changed_settings")
                .array(result.settings().changes(), Json::text)
                .key("warnings")
                .array(cautions, Json::text)
                .key("next_steps")
                .array(steps, Json::text)
                .endObject();
    }
}
