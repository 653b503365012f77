package io.berth.batch.script;

import io.berth.api.v1.SubmitRequest;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What each {@code #PBS} option of PBS Pro, OpenPBS or Torque means to Berth. */
final class PbsDirectives {
    private static final Options OPTIONS = new Options(
            "a= A= b= c= C= d= D= e= f F= h I j= J= k= l= L= m= M= n N= o= p= P= q= r= R= S= t= T= u= v= V w= W= x X z");

    private final Draft draft;
    private final SubmitRequest.Builder request;
    private final Remarks remarks;
    private final PbsResources resources;
    private String stdout = "";
    private String stderr = "";
    private String join = "n";
    private boolean torqueArray;

    private PbsDirectives(Draft draft) {
        this.draft = draft;
        this.request = draft.request;
        this.remarks = draft.remarks;
        this.resources = new PbsResources(draft);
    }

    /** {@code nodes} wins over the file's unless it is 0. */
    static void read(Header header, Draft draft, int nodes, boolean givenArray) {
        PbsDirectives reader = new PbsDirectives(draft);
        draft.readEach(header.directives(Header.PBS, OPTIONS), reader::read);
        reader.resources.settle(nodes);
        reader.settleOutput(givenArray || draft.request.hasArray());
    }

    private void read(Directive directive) {
        String value = directive.value();
        switch (directive.name()) {
            case "N" -> request.setName(value);
            case "l" -> items(directive).forEach(item -> remarks.reading(item, () -> resources.read(item)));
            case "W" -> readAttributes(directive);
            case "o" -> stdout = Values.nonEmpty(value);
            case "e" -> stderr = Values.nonEmpty(value);
            case "j" -> join = Values.oneOf(value, "oe", "eo", "n");
            case "J", "t" -> {
                IndexList.parse(value).addTo(request);
                torqueArray = directive.name().equals("t");
            }
            case "v" -> draft.export(Values.variables(value), false);
            case "S" -> draft.settings.setShell(Values.nonEmpty(value.split("[@,]", 2)[0]));
            case "d" -> draft.setDirectory(directive);
            case "w" -> {
                draft.setDirectory(directive);
                draft.submitDirectory = draft.request.getRawCwd();
            }
            case "h" -> request.setHold(true);
            case "n" -> request.setExclusive(true);
            case "r" -> {
                if (!Values.yesOrNo(value)) {
                    request.setRetries(0);
                }
            }
            // Berth does these anyway.
            case "V", "z" -> {}
            default -> decline(directive);
        }
    }

    private void decline(Directive directive) {
        String refusal = switch (directive.name()) {
            case "a" -> "Berth takes a delay, not a time of day. Use --delay.";
            case "I", "x" -> "a script is not interactive. Use `berth run --here`.";
            case "u" -> "a job runs as the account that submits it.";
            case "F" -> "give the script's arguments after its name on the command line.";
            case "L" -> "ask for resources with -l.";
            case "C", "D", "T" -> "Berth has nothing like it, and the job would differ without it.";
            default -> "";
        };
        if (!refusal.isEmpty()) {
            throw remarks.refusal(directive, refusal);
        }
        remarks.ignore(
                directive,
                switch (directive.name()) {
                    case "q" -> "Berth has one queue, and chooses nodes by --require and --prefer";
                    case "A", "P" -> "Berth books usage to users";
                    case "m", "M" -> "Berth sends no mail";
                    case "p" -> "Berth's priorities have another scale; use --priority";
                    case "k" -> "output is always written straight to its file";
                    default ->
                        directive.name().startsWith("-") ? "Berth does not know it" : "Berth has nothing like it";
                });
    }

    private void readAttributes(Directive directive) {
        // The commas in a list of dependencies are not followed by NAME=.
        for (String attribute : directive.value().split(",(?=\\w+=)", -1)) {
            Directive item = item(directive, attribute);
            switch (item.name()) {
                case "depend" -> draft.depend(item, item.value());
                case "max_run_subjobs" -> request.setMaxRunning(Values.number(item.value(), 1, Integer.MAX_VALUE));
                case "stagein", "stageout" ->
                    throw remarks.refusal(item, "Berth stages no files. Copy them in the script.");
                default -> remarks.ignore(item, "Berth has nothing like it");
            }
        }
    }

    private static List<Directive> items(Directive list) {
        return Stream.of(list.value().split(",", -1))
                .filter(item -> !item.isEmpty())
                .map(item -> item(list, item))
                .toList();
    }

    private static Directive item(Directive list, String text) {
        String[] parts = text.strip().split("=", 2);
        return list.item(parts[0].toLowerCase(Locale.ROOT), parts.length == 1 ? "" : parts[1]);
    }

    private void settleOutput(boolean array) {
        String output = pattern(stdout, 'o', array);
        String errors = pattern(stderr, 'e', array);
        if (join.equals("n") && !output.equals(errors)) {
            draft.settings.setStdoutPath(output).setStderrPath(errors);
        } else {
            draft.settings.setStdoutPath(join.equals("eo") ? errors : output).setJoin(true);
        }
    }

    /** In Slurm's patterns. A folder gets the file that PBS would put there. */
    private String pattern(String written, char stream, boolean array) {
        if (written.isEmpty() || written.equals("/dev/null")) {
            return written;
        }
        String path = written.replaceFirst("^[\\w.-]+:(?=/)", "")
                .replace("%", "%%")
                .replace("^array_index^", "%a")
                .replaceFirst("^\\$(PBS_O_WORKDIR\\b|\\{PBS_O_WORKDIR})", ".")
                .replaceAll("\\$(PBS_JOBID\\b|\\{PBS_JOBID})", array ? "%A[%a]" : "%A")
                .replaceAll("\\$(PBS_JOBNAME\\b|\\{PBS_JOBNAME})", "%x")
                .replaceAll("\\$(PBS_ARRAY(ID|_INDEX)\\b|\\{PBS_ARRAY(ID|_INDEX)})", "%a")
                .replaceAll("\\$(USER\\b|\\{USER})", "%u");
        path = draft.paths.inPattern(draft.lineOf(String.valueOf(stream)), path);
        if (path.endsWith("/") || path.matches("(.*/)?\\.\\.?")) {
            return path.replaceFirst("/?$", "/") + "%x." + stream + "%A" + (array ? (torqueArray ? "-%a" : ".%a") : "");
        }
        return torqueArray && !path.contains("%a") ? path + "-%a" : path;
    }
}
