package io.berth.cli.commands;

import io.berth.cli.output.Json;
import io.berth.cli.output.Printable;
import io.berth.cli.output.Terminal;
import java.util.function.Consumer;
import picocli.CommandLine.Option;

/** The option of every command that reports. */
final class JsonOption {
    @Option(names = "--json", description = "Print JSON.")
    boolean enabled;

    /** What became of the thing of that name: the name and a few words, or an object with the name and more fields. */
    void printOutcome(Terminal terminal, String name, String words, Consumer<Json> fields) {
        if (!enabled) {
            terminal.print(Printable.line(name) + " " + words);
            return;
        }
        Json.print(terminal, out -> {
            fields.accept(out.beginObject().field("name", name));
            out.endObject();
        });
    }
}
