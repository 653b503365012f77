package io.berth.config;

import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * A node's checked configuration. docs/configuration.md says what each setting means.
 *
 * <p>A new setting needs a component here and its line in {@link #read}. That gives it its variable, its error messages
 * and its place among the suggestions for a misspelt key.
 *
 * @param trustAllUsers whether a worker that cannot change accounts runs everyone's jobs, and not only admins'
 * @param keepLogs zero is for ever, as for {@code keepHistory}
 * @param cpus empty if it is to be detected, as for {@code memoryMb} and {@code gpus}
 * @param gpuBusyMemoryMb a card that no job holds is taken to be an outsider's from this much in use; 0 is never
 * @param probeTimeout for one run of a vendor's tool
 * @param cgroups whether attempts get cgroups of their own where those can be written
 * @param maxJobs tasks at once on this node; 0 is no limit
 * @param metricsPrefix without the underscore that follows it
 */
public record Settings(
        String nodeName,
        Membership membership,
        Ports ports,
        ApiAccess access,
        boolean trustAllUsers,
        Policy policy,
        Duration drainTimeout,
        Duration killGrace,
        Duration keepLogs,
        Duration keepHistory,
        long minFreeDiskMb,
        OptionalDouble cpus,
        OptionalLong memoryMb,
        Optional<List<DeclaredGpu>> gpus,
        GpuOffer gpuOffer,
        long gpuBusyMemoryMb,
        Duration probeTimeout,
        boolean cgroups,
        int maxJobs,
        Map<String, String> labels,
        JobEndHooks onJobEnd,
        String metricsPrefix,
        List<PoolSettings> pools,
        Optional<Shadow> shadow) {

    private static final Pattern CPU_COUNT = Pattern.compile("(?=.*[1-9])\\d{1,6}(\\.\\d{1,3})?");
    private static final Pattern LABEL_NAME = Pattern.compile("[A-Za-z0-9._/-]{1,128}");

    private static final Pattern METRICS_PREFIX = Pattern.compile("[A-Za-z][A-Za-z0-9_]{0,31}");

    public record Loaded(Settings settings, List<String> warnings) {
        public Loaded {
            warnings = List.copyOf(warnings);
        }
    }

    /**
     * Reads the named file, or else the home's if it has one, under the {@code BERTH_<KEY>} variables. Throws
     * {@link ConfigException} at the first fault.
     */
    public static Loaded load(Home home, Optional<Path> explicitConfig, Map<String, String> env) {
        // A dangling link is a configuration that cannot be read, not the absence of one.
        Optional<Path> file = explicitConfig.or(
                () -> Optional.of(home.configFile()).filter(path -> Files.exists(path, LinkOption.NOFOLLOW_LINKS)));
        Section root =
                Section.root(file.map(YamlReader::readFile).map(Value::entries).orElse(Map.of()), env);

        Settings settings = read(root, env);
        List<String> warnings = new ArrayList<>(root.unknownKeys());
        warnings.addAll(TaschSettings.warnings(env));
        return new Loaded(settings, warnings);
    }

    static Settings read(Section root, Map<String, String> env) {
        Ports ports = Ports.read(root.section("ports"));
        return new Settings(
                root.get("node_name").map(NodeNames::read).orElseGet(() -> NodeNames.ofThisHost(env)),
                Membership.read(root, ports.gossip()),
                ports,
                ApiAccess.read(root),
                root.get("trust_all_users").map(Value::flag).orElse(false),
                Policy.read(root),
                root.get("drain_timeout").map(Value::duration).orElse(Duration.ofMinutes(1)),
                root.get("kill_grace").map(Value::duration).orElse(Duration.ofSeconds(10)),
                root.get("keep_logs").map(Value::duration).orElse(Duration.ofDays(30)),
                root.get("keep_history").map(Value::duration).orElse(Duration.ofDays(90)),
                root.get("min_free_disk").map(Value::mebibytes).orElse(64L),
                root.get("cpus").stream().mapToDouble(Settings::cpuCount).findFirst(),
                root.get("memory").stream().mapToLong(Settings::memory).findFirst(),
                root.get("gpus").map(value -> DeclaredGpu.readAll(value, root)),
                GpuOffer.read(root),
                root.get("gpu_busy_memory").map(Value::mebibytes).orElse(2048L),
                root.get("probe_timeout").map(Settings::probeTimeout).orElse(Duration.ofSeconds(20)),
                root.get("cgroups").map(Value::flag).orElse(true),
                root.get("max_jobs")
                        .map(value -> value.wholeNumber(Integer.MAX_VALUE))
                        .orElse(0),
                checkedLabels(root.openMapping("labels")),
                JobEndHooks.read(root.section("on_job_end")),
                root.get("metrics_prefix").map(Settings::metricsPrefix).orElse("berth"),
                PoolSettings.readAll(root),
                Shadow.read(root, env));
    }

    static long memory(Value value) {
        long mebibytes = value.mebibytes();
        if (mebibytes == 0) {
            throw value.isNot("a size above 0");
        }
        return mebibytes;
    }

    private static Duration probeTimeout(Value value) {
        Duration timeout = value.duration();
        if (timeout.isZero() || timeout.compareTo(Duration.ofMinutes(2)) > 0) {
            throw value.isNot("a duration from 1s to 2m");
        }
        return timeout;
    }

    private static String metricsPrefix(Value value) {
        return value.matching(METRICS_PREFIX, "a word of up to 32 letters, digits and _, such as tasch")
                .replaceFirst("_+$", "");
    }

    private static double cpuCount(Value value) {
        return Double.parseDouble(value.matching(CPU_COUNT, "a number from 0.001 to 999999, such as 16 or 0.5"));
    }

    static Map<String, String> checkedLabels(Map<String, Value> written) {
        Map<String, String> labels = new TreeMap<>();
        written.forEach((name, value) -> {
            if (!LABEL_NAME.matcher(name).matches()) {
                throw new ConfigException(
                        value.origin() + ": labels: " + Quoting.quote(name)
                                + " is not a label's name. Write 'name: value', with up to 128 letters, digits and ._/- in the name.");
            }
            labels.put(name, value.text());
        });
        return Collections.unmodifiableMap(labels);
    }
}
