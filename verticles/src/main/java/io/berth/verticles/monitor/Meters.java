package io.berth.verticles.monitor;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.vertx.core.VertxOptions;
import io.vertx.core.spi.VertxMetricsFactory;
import io.vertx.micrometer.Label;
import io.vertx.micrometer.MetricsDomain;
import io.vertx.micrometer.MicrometerMetricsFactory;
import io.vertx.micrometer.MicrometerMetricsOptions;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The meters that last as long as the node: Berth's counters, and a few of Vert.x and the JVM. Safe on any thread. */
public final class Meters implements AutoCloseable {
    /** Not the event bus, whose meters would be looked up several times for each message. */
    private static final Set<MetricsDomain> DOMAINS = EnumSet.of(MetricsDomain.HTTP_SERVER, MetricsDomain.NAMED_POOLS);

    /** None whose value a client can choose, as it can a path or a method, and no address. */
    private static final Set<Label> LABELS = EnumSet.of(Label.HTTP_CODE, Label.POOL_NAME);

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private @Nullable JvmGcMetrics collections;

    public VertxMetricsFactory forVertx() {
        MicrometerMetricsOptions options = new MicrometerMetricsOptions()
                .setEnabled(true)
                .setLabels(LABELS)
                // Vert.x keeps registries by name, where a start that failed may have left one.
                .setRegistryName(UUID.randomUUID().toString());
        EnumSet.complementOf(EnumSet.copyOf(DOMAINS)).forEach(options::addDisabledMetricsCategory);
        return ignored -> new MicrometerMetricsFactory(registry).metrics(new VertxOptions().setMetricsOptions(options));
    }

    MeterRegistry registry() {
        return registry;
    }

    /** It blocks. The JVM's meters begin with the first call, so that a node that nobody watches pays nothing for them. */
    synchronized String scrape() {
        if (collections == null) {
            collections = new JvmGcMetrics();
            List.of(collections, new JvmMemoryMetrics(), new FileDescriptorMetrics(), new UptimeMetrics())
                    .forEach(binder -> binder.bindTo(registry));
            // Micrometer's own meters for the processor have names that promtool refuses.
            FunctionCounter.builder("process.cpu", ProcessHandle.current(), Meters::cpuSeconds)
                    .baseUnit("seconds")
                    .description("CPU time that the daemon has used, without its jobs.")
                    .register(registry);
        }
        return registry.scrape();
    }

    @Override
    public synchronized void close() {
        if (collections != null) {
            collections.close();
        }
        registry.close();
    }

    private static double cpuSeconds(ProcessHandle process) {
        return process.info()
                .totalCpuDuration()
                .map(used -> used.toMillis() / 1000.0)
                .orElse(Double.NaN);
    }
}
