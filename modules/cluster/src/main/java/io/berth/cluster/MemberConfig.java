package io.berth.cluster;

import com.hazelcast.config.Config;
import com.hazelcast.config.JavaSerializationFilterConfig;
import com.hazelcast.config.JoinConfig;
import com.hazelcast.config.MultiMapConfig;
import com.hazelcast.config.NetworkConfig;
import com.hazelcast.spi.properties.ClusterProperty;
import com.hazelcast.spi.properties.HazelcastProperty;
import java.util.List;
import java.util.UUID;

/** Hazelcast's configuration. It is built in code because the defaults, and any file found, reach the network. */
final class MemberConfig {
    static final String CLUSTER_NAME = "berth";

    /** Plenty for five masters. Every member of a cluster must agree on it. */
    private static final int PARTITIONS = 31;

    private static final int LEAVE_SECONDS = 5;

    private MemberConfig() {}

    /** {@code seeds} are the only addresses that the member will dial unasked, each as {@code host:port}. */
    static Config create(String host, int port, List<String> seeds) {
        Config config = new Config().setClusterName(CLUSTER_NAME);
        confineNetwork(config, host, port, seeds);
        filterJavaSerialization(config);
        prepareForVertx(config);
        stayLight(config);
        set(config, ClusterProperty.LOGGING_TYPE, "slf4j");
        set(config, ClusterProperty.LOGGING_ENABLE_DETAILS, false);
        set(config, ClusterProperty.GRACEFUL_SHUTDOWN_MAX_WAIT, LEAVE_SECONDS);
        return config;
    }

    private static void confineNetwork(Config config, String host, int port, List<String> seeds) {
        set(config, ClusterProperty.PHONE_HOME_ENABLED, false);
        set(config, ClusterProperty.SOCKET_BIND_ANY, false);
        config.setProperty("hazelcast.local.localAddress", host);

        NetworkConfig network = config.getNetworkConfig().setPort(port).setPortAutoIncrement(false);
        JoinConfig join = network.getJoin();
        join.getMulticastConfig().setEnabled(false);
        join.getAutoDetectionConfig().setEnabled(false);
        join.getTcpIpConfig().setEnabled(true).setMembers(seeds);
    }

    // The filter also allows Hazelcast's own classes and the JDK's, without which a join hangs.
    private static void filterJavaSerialization(Config config) {
        JavaSerializationFilterConfig filter = new JavaSerializationFilterConfig();
        filter.getWhitelist().addPrefixes("io.vertx.spi.cluster.hazelcast.");
        config.getSerializationConfig().setJavaSerializationFilterConfig(filter);
    }

    // What Vert.x's cluster manager does for itself only when it creates the member.
    private static void prepareForVertx(Config config) {
        config.getMemberAttributeConfig()
                .setAttribute("__vertx.nodeId", UUID.randomUUID().toString());
        config.getMultiMapConfig("__vertx.subs").setValueCollectionType(MultiMapConfig.ValueCollectionType.SET);
        set(config, ClusterProperty.SHUTDOWNHOOK_ENABLED, false);
    }

    // The defaults suit a data grid with a machine to itself. Here the machine belongs to the jobs.
    private static void stayLight(Config config) {
        config.getJetConfig().setEnabled(false);
        config.getMetricsConfig().setEnabled(false);
        set(config, ClusterProperty.HEALTH_MONITORING_LEVEL, "OFF");
        set(config, ClusterProperty.SLOW_OPERATION_DETECTOR_ENABLED, false);
        set(config, ClusterProperty.WAIT_SECONDS_BEFORE_JOIN, 0);
        set(config, ClusterProperty.PARTITION_COUNT, PARTITIONS);
        set(config, ClusterProperty.PARTITION_OPERATION_THREAD_COUNT, 2);
        set(config, ClusterProperty.GENERIC_OPERATION_THREAD_COUNT, 2);
        set(config, ClusterProperty.RESPONSE_THREAD_COUNT, 1);
        set(config, ClusterProperty.EVENT_THREAD_COUNT, 2);
        set(config, ClusterProperty.IO_THREAD_COUNT, 1);
    }

    private static void set(Config config, HazelcastProperty property, Object value) {
        config.setProperty(property.getName(), value.toString());
    }
}
