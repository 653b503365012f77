package io.berth.batch.script;

import com.google.protobuf.ByteString;
import io.berth.api.Limits;
import io.berth.api.v1.CallerContext;
import io.berth.api.v1.ScriptSettings;
import io.berth.api.v1.SubmitRequest;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** One job as its file describes it so far. Each dialect writes into this. */
final class Draft {
    /** What a login would have set, and so what a job keeps when its script declines the caller's environment. */
    private static final Set<String> LOGIN_VARIABLES = Set.of("HOME", "LANG", "LOGNAME", "PATH", "SHELL", "TZ", "USER");

    final SubmitRequest.Builder request = SubmitRequest.newBuilder();
    final ScriptSettings.Builder settings = ScriptSettings.newBuilder();
    final Remarks remarks;
    final CallerContext caller;
    final PathVariables paths;
    /** The nodes that Slurm's or PBS's directives name or exclude, as CEL. It holds beside any --require. */
    String namedNodes = "";
    /** Where the script is told that it was submitted. */
    ByteString submitDirectory;

    private final Map<String, Integer> lines = new HashMap<>();

    /** Empty if all are kept. */
    private final Set<String> keptVariables = new HashSet<>();

    Draft(ScriptSettings.Dialect dialect, CallerContext caller, Remarks remarks) {
        this.remarks = remarks;
        this.caller = caller;
        this.paths = new PathVariables(caller, remarks);
        this.submitDirectory = caller.getDirectory();
        settings.setDialect(dialect);
    }

    /** Reads each directive in turn. */
    void readEach(List<Directive> directives, Consumer<Directive> reader) {
        for (Directive directive : directives) {
            lines.put(directive.name(), directive.line());
            remarks.reading(directive, () -> reader.accept(directive));
        }
    }

    /** Of the first of these directives that the file has, or 1. */
    int lineOf(String... names) {
        return Stream.of(names)
                .map(lines::get)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(1);
    }

    void setDirectory(Directive directive) {
        request.setRawCwd(Values.resolve(caller.getDirectory(), paths.inPath(directive.line(), directive.value())));
    }

    void setGpus(String model, double count) {
        request.setGpus(count).setGpuModel(count == 0 ? "" : model);
    }

    void require(String clause) {
        namedNodes = namedNodes.isEmpty() ? clause : namedNodes + " && " + clause;
        if (namedNodes.length() > Limits.REQUIREMENT_CHARACTERS) {
            throw new IllegalArgumentException("it names too many nodes. Give them a label, and use --require");
        }
    }

    /** Each item is NAME=VALUE, or the name of a variable of the caller's. */
    void export(List<String> items, boolean nothingElse) {
        if (nothingElse) {
            keptVariables.addAll(LOGIN_VARIABLES);
        }
        for (String item : items) {
            if (!item.matches("(?s)[^=\\s]+(=.*)?")) {
                throw Values.expected("NAME=VALUE or NAME", item);
            }
            if (item.contains("=")) {
                request.addRawEnv(ByteString.copyFromUtf8(item));
            } else if (nothingElse) {
                keptVariables.add(item);
            }
        }
    }

    boolean keeps(ByteString variable) {
        return keptVariables.isEmpty()
                || keptVariables.contains(variable.toStringUtf8().split("=", 2)[0]);
    }

    /** Takes {@code afterok:1:2,afterany:3}. */
    void depend(Directive directive, String conditions) {
        for (String condition : conditions.split(",", -1)) {
            String[] parts = condition.toLowerCase(Locale.ROOT).split(":", 2);
            if (parts.length == 1 || condition.contains("?") || !parts[0].matches("after(ok|any)(array)?")) {
                throw remarks.refusal(directive, "a job can wait only for all of some jobs, with afterok or afterany.");
            }
            List<String> ids = Values.jobIds(parts[1].replace("[]", ""), ":");
            if (parts[0].startsWith("afterok")) {
                request.addAllAfter(ids);
            } else {
                request.addAllAfterAny(ids);
            }
        }
    }
}
