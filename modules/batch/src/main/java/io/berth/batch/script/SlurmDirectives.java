package io.berth.batch.script;

import io.berth.api.v1.ScriptSettings;
import io.berth.api.v1.SubmitRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** What each {@code #SBATCH} option means to Berth. */
final class SlurmDirectives {
    private static final Options OPTIONS = new Options("""
    account|A= acctg-freq= array|a= batch= bb= bbf= begin|b= chdir|D|workdir= cluster-constraint= clusters|cluster|M= comment=
    constraint|C= container= container-image= container-name= contiguous core-spec|S= cores-per-socket= cpu-freq= cpus-per-gpu=
    cpus-per-task|c= deadline= delay-boot= dependency|d= distribution|m= error|e= exclude|x= exclusive? export= export-file=
    extra-node-info|B= get-user-env? gid= gpu-bind= gpu-freq= gpus|G= gpus-per-node= gpus-per-socket= gpus-per-task= gres= gres-flags=
    hint= hold|H ignore-pbs input|i= job-name|J= kill-on-invalid-dep= licenses|L= mail-type= mail-user= mcs-label= mem= mem-bind=
    mem-per-cpu= mem-per-gpu= mincpus= network= nice? no-kill|k? no-requeue nodefile|F= nodelist|w= nodes|N= ntasks|n= ntasks-per-core=
    ntasks-per-gpu= ntasks-per-node|tasks-per-node= ntasks-per-socket= open-mode= output|o= overcommit|O oversubscribe|s parsable
    partition|p= power= prefer= priority= profile= propagate? qos|q= quiet|Q reboot requeue reservation= signal= sockets-per-node=
    spread-job switches= test-only thread-spec= threads-per-core= time|t= time-min= tmp= uid= use-min-nodes verbose|v wait|W
    wait-all-nodes= wckey= wrap=""");

    private static final Pattern TIME =
            Pattern.compile("(?:([0-9]{1,9})-)?([0-9]{1,9})(?::([0-9]{1,9}))?(?::([0-9]{1,9}))?");
    private static final Pattern SIGNAL = Pattern.compile("(?i)(?:[BR]{1,2}:)?(?:SIG)?+(\\w+)(?:@(\\w+))?");
    private static final Pattern SOON =
            Pattern.compile("(?i)now(?:\\+([0-9]{1,9})(?:(second|minute|hour|day|week)s?)?)?");
    private static final Map<String, Integer> SECONDS =
            Map.of("second", 1, "minute", 60, "hour", 3600, "day", 86_400, "week", 604_800);
    private static final Map<String, String> LINUX_SIGNALS = Map.of(
            "1", "HUP", "2", "INT", "3", "QUIT", "10", "USR1", "12", "USR2", "14", "ALRM", "15", "TERM", "18", "CONT",
            "23", "URG", "24", "XCPU");
    private static final int USUAL_NOTICE_SECONDS = 60;
    /** Reading two of these would add them up, where for sbatch the later replaces the earlier. */
    private static final Set<String> ADDITIVE =
            Set.of("dependency", "exclude", "export", "gpus", "gpus-per-node", "gpus-per-task", "gres", "nodelist");

    private final Draft draft;
    private final SubmitRequest.Builder request;
    private final Remarks remarks;
    private final SlurmSize size;

    private SlurmDirectives(Draft draft) {
        this.draft = draft;
        this.request = draft.request;
        this.remarks = draft.remarks;
        this.size = new SlurmSize(draft);
    }

    /** {@code nodes} wins over the file's unless it is 0. */
    static void read(Header header, Draft draft, int nodes) {
        SlurmDirectives reader = new SlurmDirectives(draft);
        draft.readEach(withoutReplaced(header.directives(Header.SLURM, OPTIONS)), reader::read);
        reader.size.settle(nodes);
        ScriptSettings.Builder settings = draft.settings;
        if (settings.getStderrPath().equals(settings.getStdoutPath())) {
            settings.clearStderrPath();
        }
        settings.setJoin(settings.getStderrPath().isEmpty());
    }

    private static List<Directive> withoutReplaced(List<Directive> directives) {
        List<Directive> kept = new ArrayList<>();
        for (Directive directive : directives) {
            if (ADDITIVE.contains(directive.name())) {
                kept.removeIf(earlier -> earlier.name().equals(directive.name()));
            }
            kept.add(directive);
        }
        return kept;
    }

    private void read(Directive directive) {
        String value = directive.value();
        switch (directive.name()) {
            case "job-name" -> request.setName(value);
            case "time" -> request.setWalltimeSeconds(seconds(value));
            case "array" -> IndexList.parse(value).addTo(request);
            case "output" -> draft.settings.setStdoutPath(path(directive));
            case "error" -> draft.settings.setStderrPath(path(directive));
            case "open-mode" -> draft.settings.setAppend(appends(value));
            case "chdir" -> draft.setDirectory(directive);
            case "export" -> export(value);
            case "dependency" -> draft.depend(directive, value.matches("[0-9]+") ? "afterany:" + value : value);
            case "begin" -> begin(directive);
            case "hold" -> request.setHold(true);
            case "no-requeue" -> request.setRetries(0);
            case "requeue" -> request.clearRetries();
            case "signal" -> signal(value);
            case "exclusive" -> request.setExclusive(Values.exclusive(value));
            case "nodelist" -> {
                List<String> hosts = HostList.expand(value).stream().distinct().toList();
                if (hosts.isEmpty()) {
                    throw Values.expected("hosts such as gpu[01-04],gpu7", value);
                }
                draft.require(Values.namedAnyOf(hosts));
                size.onHosts(hosts.size());
            }
            case "exclude" -> draft.require("!(" + Values.namedAnyOf(HostList.expand(value)) + ")");
            case "input" -> {
                if (!value.equals("/dev/null")) {
                    throw remarks.refusal(
                            directive, "a job has no input. Redirect it in the script, with exec < FILE.");
                }
            }
            // Berth does these anyway.
            case "parsable", "quiet", "ignore-pbs", "wait-all-nodes", "use-min-nodes" -> {}
            default -> {
                if (!size.read(directive)) {
                    decline(directive);
                }
            }
        }
    }

    private void decline(Directive directive) {
        String refusal = switch (directive.name()) {
            case "container", "container-image", "container-name" ->
                "the script would run outside its container. Start the container in the script.";
            case "uid", "gid" -> "a job runs as the account that submits it.";
            case "wrap" -> "the script itself is what runs. Put the command in it.";
            case "bb", "bbf" -> "Berth stages no files. Copy them in the script.";
            case "export-file" -> "read the variables in the script, or give them with --env.";
            case "nodefile" -> "name the nodes with --nodelist or --require.";
            case "gpus-per-socket" -> "Berth does not count sockets. Use --gpus-per-node.";
            case "test-only" -> "the job would really run. Remove the line, and use --dry-run.";
            default -> "";
        };
        if (!refusal.isEmpty()) {
            throw remarks.refusal(directive, refusal);
        }
        remarks.ignore(
                directive,
                switch (directive.name()) {
                    case "partition", "clusters", "constraint", "prefer", "reservation" ->
                        "Berth has one queue, and chooses nodes by --require and --prefer";
                    case "account", "qos", "wckey" -> "Berth books usage to users";
                    case "mail-type", "mail-user" -> "Berth sends no mail";
                    case "nice", "priority" -> "Berth's priorities have another scale; use --priority";
                    case "wait" -> "`berth run` is what waits for a job";
                    default ->
                        directive.name().startsWith("-")
                                ? "Berth does not know it." + OPTIONS.suggestion(directive.option())
                                : "Berth has nothing like it";
                });
    }

    /** A bare number is minutes, and after days it is hours. 0 is no limit. */
    private static int seconds(String text) {
        if (text.matches("(?i)unlimited|infinite|-1")) {
            return 0;
        }
        Matcher parts = TIME.matcher(text);
        if (!parts.matches()) {
            throw Values.expected("a time such as 15 (minutes), 5:00:00 or 3-00:00:00", text);
        }
        long[] units = parts.group(1) != null || parts.group(4) != null
                ? new long[] {86_400, 3600, 60, 1}
                : new long[] {0, 60, 1, 0};
        return Values.seconds(
                IntStream.range(0, units.length)
                        .filter(at -> parts.group(at + 1) != null)
                        .mapToLong(at -> units[at] * Long.parseLong(parts.group(at + 1)))
                        .sum(),
                text);
    }

    private String path(Directive directive) {
        String value = Values.nonEmpty(directive.value());
        return value.equalsIgnoreCase("none") ? "/dev/null" : draft.paths.inPattern(directive.line(), value);
    }

    private static boolean appends(String mode) {
        if (!mode.matches("(?i)[at].*")) {
            throw Values.expected("append or truncate", mode);
        }
        return mode.regionMatches(true, 0, "a", 0, 1);
    }

    private void export(String value) {
        List<String> items = Values.variables(value);
        draft.export(
                items.stream().filter(item -> !item.matches("(?i)all|none|nil")).toList(),
                items.stream().noneMatch("ALL"::equalsIgnoreCase));
    }

    private void begin(Directive directive) {
        Matcher parts = SOON.matcher(directive.value());
        if (!parts.matches()) {
            throw remarks.refusal(
                    directive, "Berth takes a delay, not a time of day. Write it as now+2hours, or use --delay.");
        }
        long unit =
                parts.group(2) == null ? 1 : SECONDS.getOrDefault(parts.group(2).toLowerCase(Locale.ROOT), 1);
        request.setDelaySeconds(
                parts.group(1) == null ? 0 : Values.seconds(unit * Long.parseLong(parts.group(1)), directive.value()));
    }

    private void signal(String value) {
        Matcher parts = SIGNAL.matcher(value);
        if (!parts.matches()) {
            throw Values.expected("a signal and seconds, such as USR1@90", value);
        }
        request.setWarningSignal(LINUX_SIGNALS.getOrDefault(
                        parts.group(1), parts.group(1).toUpperCase(Locale.ROOT)))
                .setWarningSeconds(
                        parts.group(2) == null
                                ? USUAL_NOTICE_SECONDS
                                : Math.max(1, Values.number(parts.group(2), 0, 65_535)));
    }
}
