package io.berth.scheduling.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.berth.api.Units;
import io.berth.api.records.GpuShare;
import io.berth.api.records.Grant;
import io.berth.api.records.Resources;
import io.berth.api.records.UsageRecord;
import io.berth.config.Policy;
import io.berth.scheduling.fairshare.UsageAccount;
import io.berth.scheduling.fairshare.UsageAccounts;
import io.berth.scheduling.requirement.Requirement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class RankingTest {
    private static final long HOUR = Duration.ofHours(1).toMillis();
    private static final long NOW = 1000 * HOUR;
    private static final Policy DEFAULTS = Policy.of(Map.of());
    private static final Grant ONE_GPU = Grant.newBuilder()
            .addGpus(GpuShare.newBuilder().setMillionths(Units.WHOLE_GPU))
            .build();

    private final UsageAccounts accounts = new UsageAccounts(DEFAULTS, List.of(used("light", 1), used("heavy", 1023)));
    private final Ranking ranking = new Ranking(accounts, DEFAULTS.ageing(), NOW);
    private long lastJob;

    @Test
    void eachDoublingOfUsageCostsFourPointsAndEachHourOfAgeGainsOne() {
        assertThat(ranking.of(ticket("new", 10, 0))).isEqualTo(10);
        assertThat(ranking.of(ticket("light", 10, 0))).isCloseTo(14, within(1e-9));
        assertThat(ranking.of(ticket("heavy", 7, 5))).isCloseTo(7 + 40 - 5, within(1e-9));
    }

    @Test
    void usageCountsHalfAfterAWeek() {
        assertThat(accounts.of("heavy").recordAt(NOW + 7 * 24 * HOUR).getRecentHours())
                .isCloseTo(511.5, within(1e-9));
    }

    @Test
    void aTaskCountsAgainstItsUserFromTheMomentItStarts() {
        accounts.toChange("new", NOW).book(ONE_GPU, 1);

        assertThat(ranking.penalty(ticket("new", 10, 0))).isCloseTo(4, within(1e-9));
    }

    @Test
    void lighterUsersOvertakeAJobForADayAndNoLonger() {
        assertThat(ranking.rank(ticket("heavy", 10, 23))).isGreaterThan(ranking.rank(ticket("new", 10, 0)));
        assertThat(ranking.rank(ticket("heavy", 10, 24))).isLessThan(ranking.rank(ticket("new", 10, 23)));
    }

    @Test
    void overdueJobsGoByPriorityAndAgeAlone() {
        assertThat(ranking.of(ticket("heavy", 10, 30))).isEqualTo(-20);
        assertThat(ranking.of(ticket("light", 0, 25))).isEqualTo(-25);
    }

    @Test
    void withoutAgeingNoJobGainsOrBecomesOverdue() {
        Ranking ageless = new Ranking(accounts, Duration.ZERO, NOW);

        assertThat(ageless.of(ticket("heavy", 10, 500))).isCloseTo(50, within(1e-9));
    }

    @Test
    void aHandfulOfJobsKeepTheirAgeWhenOneIsServed() {
        serve("heavy", 10, NOW);

        assertThat(ranking.agePoints(ticket("heavy", 10, 72))).isEqualTo(72);
    }

    @Test
    void aDeepBacklogAgesOnlySinceItLastMovedEvenOnceItHasShrunk() {
        serve("heavy", 11, NOW - 2 * HOUR);
        accounts.of("heavy").backlog().add(-10);

        assertThat(ranking.of(ticket("heavy", 10, 72))).isCloseTo(10 + 40 - 2, within(1e-9));
        assertThat(ranking.agePoints(ticket("heavy", 10, 1))).isEqualTo(1);
    }

    @Test
    void aDeepBacklogThatStandsStillBecomesOverdue() {
        serve("heavy", 1_000_000, NOW - 24 * HOUR);

        assertThat(ranking.of(ticket("heavy", 10, 72))).isEqualTo(10 - 24);
    }

    @Test
    void anOlderJobThatNoRankWouldHelpDoesNotCountAsItsUsersOldest() {
        WaitQueue queue = new WaitQueue(line -> line.shape().walltimeMs() == 0);
        Ticket hopeless = new Ticket(100, "heavy", 10, 0, shape(HOUR));
        Ticket first = ticket("heavy", 20, 2);
        Ticket second = ticket("heavy", 10, 1);
        List.of(ticket("light", 10, 3), hopeless, first, second).forEach(queue::add);

        assertThat(queue.isOldestOfItsUser(first)).isTrue();
        assertThat(queue.isOldestOfItsUser(second)).isFalse();
    }

    @Test
    void theWalkAlwaysFindsTheBestJobWhileStartsChangeTheRanks() {
        for (int seed = 0; seed < 50; seed++) {
            Random random = new Random(seed);
            UsageAccounts users =
                    new UsageAccounts(DEFAULTS, List.of(used("user0", 1023), used("user1", random.nextInt(50))));
            Ranking order = new Ranking(users, DEFAULTS.ageing(), NOW);
            WaitQueue queue = new WaitQueue(line -> true);
            List<Ticket> waiting = new ArrayList<>();
            for (int job = 1; job <= 36; job++) {
                long readyTime = NOW - random.nextLong(48 * HOUR);
                Ticket ticket = new Ticket(
                        job, "user" + random.nextInt(3), 5 * random.nextInt(3), readyTime, shape(random.nextInt(3)));
                waiting.add(ticket);
                queue.add(ticket);
                users.of(ticket.user()).backlog().add(1);
            }

            QueueWalk walk = queue.walk(order);
            for (Line line = walk.best(); line != null; line = walk.best()) {
                Ticket best = line.first();
                assertThat(best)
                        .as("seed %d", seed)
                        .isEqualTo(Collections.min(waiting, Comparator.comparing(order::rank)));
                UsageAccount account = users.toChange(best.user(), NOW);
                if (queue.isOldestOfItsUser(best)) {
                    account.markServed(NOW);
                }
                account.book(ONE_GPU, 1);
                account.backlog().add(-1);
                queue.remove(best);
                waiting.remove(best);
            }
            assertThat(waiting).as("seed %d", seed).isEmpty();
        }
    }

    @Test
    void theOrderThatIsKeptBetweenWalksFollowsTimeAndUsage() {
        Random random = new Random(1);
        WaitQueue queue = new WaitQueue(line -> true);
        List<Ticket> waiting = new ArrayList<>();
        for (int user = 0; user < 20; user++) {
            waiting.add(new Ticket(user, "user" + user, 10, NOW - 23 * HOUR - random.nextLong(HOUR / 2), shape(0)));
            accounts.toChange("user" + user, NOW).book(ONE_GPU, 1);
        }
        waiting.forEach(queue::add);

        // They become overdue one by one, and the clock is sometimes set back.
        for (long time = NOW; time < NOW + 2 * HOUR; time += random.nextInt(-5000, 20_000)) {
            String user = "user" + random.nextInt(20);
            UsageAccount account = accounts.toChange(user, time);
            account.book(ONE_GPU, account.runningTasks() == 0 ? 1 : -1);
            queue.onTaskEnded(user);
            Ranking order = new Ranking(accounts, DEFAULTS.ageing(), time);

            List<Ticket> walked = new ArrayList<>();
            QueueWalk walk = queue.walk(order);
            for (Line line = walk.best(); line != null; line = walk.best()) {
                walked.add(line.first());
                walk.skip();
            }

            assertThat(walked).hasSameSizeAs(waiting).isSortedAccordingTo(Comparator.comparing(order::rank));
        }
    }

    private void serve(String user, int waitingTasks, long time) {
        accounts.of(user).backlog().add(waitingTasks);
        accounts.of(user).markServed(time);
    }

    private Ticket ticket(String user, int priority, int hoursOld) {
        return new Ticket(++lastJob, user, priority, NOW - hoursOld * HOUR, shape(0));
    }

    private static Shape shape(long walltimeMs) {
        return new Shape(
                Resources.getDefaultInstance(),
                Requirement.NONE,
                Requirement.NONE,
                1,
                walltimeMs,
                Set.of(),
                "",
                false,
                false);
    }

    private static UsageRecord used(String user, double recentHours) {
        return UsageRecord.newBuilder()
                .setUser(user)
                .setTime(NOW)
                .setRecentHours(recentHours)
                .build();
    }
}
