package io.berth.scheduling.fairshare;

import io.berth.api.Units;
import io.berth.api.records.Grant;
import io.berth.api.records.UsageRecord;
import io.berth.config.Policy;
import io.berth.scheduling.placement.Holding;

/**
 * One user's usage. The record holds it up to some time, and what runs adds to it continuously from then on, so a
 * running job counts without anything being written.
 */
public final class UsageAccount {
    private static final double HOUR_MS = 3_600_000;
    private static final double LOG_OF_2 = Math.log(2);
    private static final long STALE = Long.MIN_VALUE;

    /** What a CPU counts as, in GPUs. */
    private static final double CPU_WEIGHT = 0.1;

    /** What runs now counts for this much longer at once, so that users take turns even within one round. */
    private static final double COMMITTED_HOURS = 1;

    private final Policy policy;
    private final Backlog backlog = new Backlog();
    private UsageRecord record;
    private int runningTasks;
    private long runningGpuMillionths;
    private long runningCpuMillis;

    /** A round ranks the user many times at one moment. */
    private long penaltyTime = STALE;

    private double penalty;

    public UsageAccount(UsageRecord record, Policy policy) {
        this.record = record;
        this.policy = policy;
    }

    public String user() {
        return record.getUser();
    }

    public UsageRecord record() {
        return record;
    }

    public Backlog backlog() {
        return backlog;
    }

    public int runningTasks() {
        return runningTasks;
    }

    public long runningGpuMillionths() {
        return runningGpuMillionths;
    }

    /** Call {@link #settle} first, except when rebuilding from the disk. */
    public void book(Grant grant, int sign) {
        penaltyTime = STALE;
        runningTasks += sign;
        runningGpuMillionths += sign * Holding.gpuMillionths(grant);
        runningCpuMillis += (long) sign * grant.getCpuMillis();
    }

    /** Brings the record up to now. */
    public void settle(long now) {
        penaltyTime = STALE;
        record = recordAt(now);
    }

    /** Gives back what was charged between an attempt's end and the news of it. */
    public void refund(Grant grant, long lateMs) {
        penaltyTime = STALE;
        double gpus = Units.gpus(Holding.gpuMillionths(grant));
        double cpus = Units.cpus(grant.getCpuMillis());
        record = record.toBuilder()
                .setGpuHours(Math.max(0, record.getGpuHours() - gpus * lateMs / HOUR_MS))
                .setCpuHours(Math.max(0, record.getCpuHours() - cpus * lateMs / HOUR_MS))
                .setRecentHours(Math.max(0, record.getRecentHours() - weigh(gpus, cpus) * fadedHours(fading(lateMs))))
                .build();
    }

    /** A task of the user's oldest job has started or ended, so a deep backlog ages afresh from now. */
    public void markServed(long now) {
        if (backlog.isDeep()) {
            record = record.toBuilder().setServedTime(now).build();
        }
    }

    public UsageRecord recordAt(long now) {
        long elapsedMs = Math.max(0, now - record.getTime());
        return record.toBuilder()
                .setTime(now)
                .setGpuHours(record.getGpuHours() + Units.gpus(runningGpuMillionths) * elapsedMs / HOUR_MS)
                .setCpuHours(record.getCpuHours() + Units.cpus(runningCpuMillis) * elapsedMs / HOUR_MS)
                .setRecentHours(recentHours(now))
                .build();
    }

    /** In priority points. It grows with the logarithm of usage, so it suits three cards as well as three thousand. */
    public double penalty(long now) {
        if (now != penaltyTime) {
            penaltyTime = now;
            penalty = penaltyAt(now);
        }
        return penalty;
    }

    /** While the same tasks run, usage only rises or only falls. */
    public double leastPenalty(long now, long until) {
        return Math.min(penalty(now), penaltyAt(until));
    }

    private double penaltyAt(long time) {
        return policy.fairShareWeight() * Math.log(1 + recentHours(time) + rate() * COMMITTED_HOURS) / LOG_OF_2;
    }

    private double recentHours(long now) {
        double fading = fading(Math.max(0, now - record.getTime()));
        return record.getRecentHours() * fading + rate() * fadedHours(fading);
    }

    private double rate() {
        return weigh(Units.gpus(runningGpuMillionths), Units.cpus(runningCpuMillis));
    }

    private static double weigh(double gpus, double cpus) {
        return gpus + CPU_WEIGHT * cpus;
    }

    private double fading(long elapsedMs) {
        return Math.exp(-LOG_OF_2 * elapsedMs / policy.fairShareHalfLife().toMillis());
    }

    /** What is left now of one unit that was held while so much fading took place: the integral of {@link #fading}. */
    private double fadedHours(double fading) {
        return (1 - fading) * policy.fairShareHalfLife().toMillis() / HOUR_MS / LOG_OF_2;
    }
}
