package io.berth.main.doctor;

import io.berth.api.Text;
import io.berth.cli.output.Json;
import io.berth.cli.output.Printable;
import io.berth.cli.output.Terminal;
import io.berth.main.doctor.Finding.Level;
import java.util.List;
import java.util.Map;

/** The findings, for people and for programs. */
record Report(Map<String, List<Finding>> byCheck) {
    private static final String LINE = "%-8s %-14s %s";

    int count(Level level) {
        return (int) byCheck.values().stream()
                .flatMap(List::stream)
                .filter(finding -> finding.level() == level)
                .count();
    }

    void printText(Terminal terminal) {
        byCheck.forEach((check, findings) -> findings.forEach(finding -> {
            terminal.print(LINE.formatted(
                    finding.level(), check, Printable.line(finding.detail().replace('\n', ' '))));
            if (!finding.fix().isEmpty()) {
                terminal.print(LINE.formatted("", "", "Fix: " + Printable.line(finding.fix())));
            }
        }));
        terminal.print("\n" + Text.count(count(Level.FAILED), "failure") + ", "
                + Text.count(count(Level.WARNING), "warning") + ".");
    }

    void printJson(Terminal terminal) {
        Json.print(terminal, out -> {
            out.beginObject()
                    .field("failures", count(Level.FAILED))
                    .field("warnings", count(Level.WARNING))
                    .key("findings")
                    .beginArray();
            byCheck.forEach((check, findings) -> findings.forEach(finding -> out.beginObject()
                    .field("check", check)
                    .field("level", finding.level().toString())
                    .field("detail", finding.detail())
                    .field("fix", finding.fix())
                    .endObject()));
            out.endArray().endObject();
        });
    }
}
