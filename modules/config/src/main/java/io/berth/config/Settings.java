package io.berth.config;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.regex.Pattern;

/**
 * A node's checked configuration. docs/configuration.md says what each setting means.
 *
 * <p>A new setting needs a component here and its line in {@link #read}. That gives it its variable, its error messages,
 * its row in {@code berth config} and its place among the suggestions for a misspelt key.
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

    private static final Pattern METRICS_PREFIX = Pattern.compile("[A-Za-z][A-Za-z0-9_]{0,31}");

    public record Loaded(Settings settings, List<String> warnings) {
        public Loaded {
            warnings = List.copyOf(warnings);
        }
    }

    /** {@link Configuration#read}, for those who need not know where each setting came from. */
    public static Loaded load(Home home, Optional<Path> explicitConfig, Map<String, String> env) {
        return Configuration.read(home, explicitConfig, env).loaded();
    }

    static Settings read(Section root, Map<String, String> env) {
        Ports ports = Ports.read(root.section("ports"));
        return new Settings(
                root.get("node_name", NodeNames::read).orDetected(() -> NodeNames.ofThisHost(env)),
                Membership.read(root, ports.gossip()),
                ports,
                ApiAccess.read(root),
                root.get("trust_all_users", Value::flag).orElse(false),
                Policy.read(root),
                root.get("drain_timeout", Value::duration).orElse(Duration.ofMinutes(1)),
                root.get("kill_grace", Value::duration).orElse(Duration.ofSeconds(10)),
                root.get("keep_logs", Value::duration).orElse(Duration.ofDays(30)),
                root.get("keep_history", Value::duration).orElse(Duration.ofDays(90)),
                root.get("min_free_disk", Value::mebibytes)
                        .shownAs(SettingText::size)
                        .orElse(64L),
                root.get("cpus", Settings::cpuCount)
                        .orDetected()
                        .map(OptionalDouble::of)
                        .orElse(OptionalDouble.empty()),
                optional(memory(root).orDetected()),
                DeclaredGpu.readAll(root).orDetected(),
                GpuOffer.read(root),
                root.get("gpu_busy_memory", Value::mebibytes)
                        .shownAs(SettingText::size)
                        .orElse(2048L),
                root.get("probe_timeout", Settings::probeTimeout).orElse(Duration.ofSeconds(20)),
                root.get("cgroups", Value::flag).orElse(true),
                root.get("max_jobs", Value::wholeNumber).orElse(0),
                Labels.read(root),
                JobEndHooks.read(root.section("on_job_end")),
                root.get("metrics_prefix", Settings::metricsPrefix).orElse("berth"),
                PoolSettings.readAll(root),
                Shadow.read(root, env));
    }

    /** Of a node, a pilot or a GPU. */
    static Reading<Long> memory(Section fields) {
        return fields.get("memory", Value::positiveMebibytes).shownAs(SettingText::size);
    }

    static OptionalLong optional(Optional<Long> number) {
        return number.map(OptionalLong::of).orElse(OptionalLong.empty());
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
}
