package io.berth.verticles.monitor;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.core.instrument.config.MeterFilter;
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
    private static final Set<MetricsDomain> DOMAINS =
            EnumSet.of(MetricsDomain.HTTP_SERVER, MetricsDomain.EVENT_BUS, MetricsDomain.NAMED_POOLS);

    /** None whose value a client can choose, as it can a path or a method, and no address. */
    private static final Set<Label> LABELS =
            EnumSet.of(Label.HTTP_CODE, Label.EB_SIDE, Label.EB_FAILURE, Label.POOL_TYPE, Label.POOL_NAME);

    /** Those that say little about Berth. Most of them also break Prometheus's rules for names. */
    private static final List<String> UNWANTED =
            List.of("system.", "jvm.buffer.", "jvm.threads.states", "process.cpu.usage");

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private @Nullable JvmGcMetrics collections;

    public Meters() {
        registry.config().meterFilter(MeterFilter.deny(id -> UNWANTED.stream().anyMatch(id.getName()::startsWith)));
    }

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
            List.of(
                            collections,
                            new JvmMemoryMetrics(),
                            new JvmThreadMetrics(),
                            new ProcessorMetrics(),
                            new FileDescriptorMetrics(),
                            new UptimeMetrics())
                    .forEach(binder -> binder.bindTo(registry));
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
}
