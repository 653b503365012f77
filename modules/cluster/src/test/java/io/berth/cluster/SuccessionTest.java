package io.berth.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Streams;
import com.hazelcast.instance.impl.HazelcastInstanceProxy;
import com.hazelcast.instance.impl.Node;
import com.hazelcast.internal.cluster.impl.ClusterServiceImpl;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SuccessionTest {
    /** Past those that Hazelcast makes without a pause. */
    private static final Pattern LATE_TRY = Pattern.compile("FetchMembersViewOp.*invokeCount=([7-9]|\\d\\d)");

    @Test
    void memberThatMissesTheOldestAMomentLaterThanItsSuccessorIsKept(@TempDir Path directory) {
        NodeKeys keys = NodeKeys.loadOrCreate(directory, "a");
        NodeKeys workersKeys = Members.invitedWorker(keys, directory.resolve("worker"));
        try (ClusterMember oldest = ClusterMember.start(Members.onlyMaster(0, 0, keys));
                ClusterMember successor = ClusterMember.start(Members.worker(oldest.gossipPort(), workersKeys));
                ClusterMember slow = ClusterMember.start(Members.worker(oldest.gossipPort(), workersKeys))) {
            await().until(() -> size(successor) == 3);

            // It falls silent, as if frozen.
            ScheduledThreadPoolExecutor timers = UnusedTimers.timersOf(oldest.hazelcast());
            timers.execute(timers.getQueue()::clear);
            suspect(successor, oldest);
            await().pollInterval(Duration.ofMillis(10)).until(() -> size(successor) < 3 || keepsAsking(successor));
            suspect(slow, oldest);

            await().until(() -> size(successor) < 3);
            assertThat(successor.hazelcast().getCluster().getMembers())
                    .containsExactly(
                            nodeOf(successor).getLocalMember(), nodeOf(slow).getLocalMember());
            List.of(oldest, successor, slow)
                    .forEach(member -> member.hazelcast().getLifecycleService().terminate());
        }
    }

    private static void suspect(ClusterMember member, ClusterMember suspected) {
        ClusterServiceImpl cluster = nodeOf(member).getClusterService();
        cluster.suspectMember(cluster.getMember(nodeOf(suspected).getThisAddress()), "a test", false);
    }

    private static boolean keepsAsking(ClusterMember member) {
        return Streams.stream(
                        nodeOf(member).getNodeEngine().getOperationService().getInvocationRegistry())
                .map(Object::toString)
                .anyMatch(LATE_TRY.asPredicate());
    }

    private static int size(ClusterMember member) {
        return member.hazelcast().getCluster().getMembers().size();
    }

    private static Node nodeOf(ClusterMember member) {
        return ((HazelcastInstanceProxy) member.hazelcast()).getOriginal().node;
    }
}
