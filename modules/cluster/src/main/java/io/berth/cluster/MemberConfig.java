package io.berth.cluster;

import com.hazelcast.config.CacheDeserializedValues;
import com.hazelcast.config.Config;
import com.hazelcast.config.JavaSerializationFilterConfig;
import com.hazelcast.config.JoinConfig;
import com.hazelcast.config.NetworkConfig;
import com.hazelcast.spi.merge.DiscardMergePolicy;
import com.hazelcast.spi.properties.ClusterProperty;
import com.hazelcast.spi.properties.HazelcastProperty;
import java.util.List;

/** Hazelcast's configuration. It is built in code because the defaults, and any file found, reach the network. */
final class MemberConfig {
    static final String CLUSTER_NAME = "berth";

    /** Plenty for five masters. Every member of a cluster must agree on it. */
    private static final int PARTITIONS = 31;

    private static final int LEAVE_SECONDS = 5;

    /** A frozen or cut-off member is dropped after this long. One that was killed is noticed at once. */
    private static final int SILENCE_SECONDS = 5;

    private static final int JOIN_SECONDS = 3;

    /**
     * How often the oldest member's successor asks each other one to follow it, though Hazelcast calls it seconds. A
     * member refuses until it too misses the oldest, up to a heartbeat later, and is dropped after the last try. The
     * first five come at once, and these take 4 s.
     */
    private static final int CLAIM_TRIES = 20;

    private MemberConfig() {}

    /** {@code seeds} are the only addresses that the member will dial unasked, each as {@code host:port}. */
    static Config create(Location location, int port, List<String> seeds) {
        Config config = new Config().setClusterName(CLUSTER_NAME);
        confineNetwork(config, location, port, seeds);
        noticeFailures(config);
        filterJavaSerialization(config);
        stayLight(config);
        set(config, ClusterProperty.LOGGING_TYPE, "slf4j");
        set(config, ClusterProperty.LOGGING_ENABLE_DETAILS, false);
        set(config, ClusterProperty.SHUTDOWNHOOK_ENABLED, false);
        set(config, ClusterProperty.GRACEFUL_SHUTDOWN_MAX_WAIT, LEAVE_SECONDS);
        return config;
    }

    private static void noticeFailures(Config config) {
        set(config, ClusterProperty.HEARTBEAT_INTERVAL_SECONDS, 1);
        set(config, ClusterProperty.MAX_NO_HEARTBEAT_SECONDS, SILENCE_SECONDS);
        // Otherwise two members that cannot reach each other both stay, if the oldest can reach them.
        set(config, ClusterProperty.PARTIAL_MEMBER_DISCONNECTION_RESOLUTION_HEARTBEAT_COUNT, SILENCE_SECONDS);
        set(config, ClusterProperty.MASTERSHIP_CLAIM_TIMEOUT_SECONDS, CLAIM_TRIES);
        set(config, ClusterProperty.OPERATION_CALL_TIMEOUT_MILLIS, 2000 * SILENCE_SECONDS);
        set(config, ClusterProperty.CONNECT_ALL_WAIT_SECONDS, SILENCE_SECONDS);
        set(config, ClusterProperty.SOCKET_CONNECT_TIMEOUT_SECONDS, JOIN_SECONDS);
        // What a deposed leader wrote is never wanted.
        config.getMapConfig("default").getMergePolicyConfig().setPolicy(DiscardMergePolicy.class.getName());
    }

    private static void confineNetwork(Config config, Location location, int port, List<String> seeds) {
        set(config, ClusterProperty.PHONE_HOME_ENABLED, false);
        set(config, ClusterProperty.SOCKET_BIND_ANY, !location.bind().equals(location.local()));
        config.setProperty("hazelcast.local.localAddress", location.local());
        if (!location.advertised().equals(location.local())) {
            config.getNetworkConfig().setPublicAddress(location.advertised());
        }

        NetworkConfig network = config.getNetworkConfig().setPort(port).setPortAutoIncrement(false);
        JoinConfig join = network.getJoin();
        join.getMulticastConfig().setEnabled(false);
        join.getAutoDetectionConfig().setEnabled(false);
        join.getTcpIpConfig().setEnabled(true).setMembers(seeds).setConnectionTimeoutSeconds(JOIN_SECONDS);
    }

    // The filter also allows Hazelcast's own classes and the JDK's, without which a join hangs.
    private static void filterJavaSerialization(Config config) {
        JavaSerializationFilterConfig filter = new JavaSerializationFilterConfig();
        filter.getWhitelist().addPrefixes("io.vertx.spi.cluster.hazelcast.");
        config.getSerializationConfig().setJavaSerializationFilterConfig(filter);
    }

    // The defaults suit a data grid with a machine to itself. Here the machine belongs to the jobs.
    private static void stayLight(Config config) {
        config.getJetConfig().setEnabled(false);
        config.getMetricsConfig().setEnabled(false);
        config.getMapConfig("default")
                .setStatisticsEnabled(false)
                .setCacheDeserializedValues(CacheDeserializedValues.NEVER);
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
