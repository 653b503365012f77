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
public final class Account {
    private static final double HOUR_MS = 3_600_000;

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

    public Account(UsageRecord record, Policy policy) {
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
        runningTasks += sign;
        runningGpuMillionths += sign * Holding.gpuMillionths(grant);
        runningCpuMillis += (long) sign * grant.getCpuMillis();
    }

    /** Brings the record up to now. */
    public void settle(long now) {
        record = recordAt(now);
    }

    /** Gives back what was charged between an attempt's end and the news of it. */
    public void refund(Grant grant, long lateMs) {
        double gpus = Units.gpus(Holding.gpuMillionths(grant));
        double cpus = Units.cpus(grant.getCpuMillis());
        record = record.toBuilder()
                .setGpuHours(Math.max(0, record.getGpuHours() - gpus * lateMs / HOUR_MS))
                .setCpuHours(Math.max(0, record.getCpuHours() - cpus * lateMs / HOUR_MS))
                .setRecentHours(Math.max(0, record.getRecentHours() - weigh(gpus, cpus) * fadedHours(lateMs)))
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
        return policy.fairShareWeight() * Math.log1p(recentHours(now) + rate() * COMMITTED_HOURS) / Math.log(2);
    }

    private double recentHours(long now) {
        long elapsedMs = Math.max(0, now - record.getTime());
        return record.getRecentHours() * fading(elapsedMs) + rate() * fadedHours(elapsedMs);
    }

    private double rate() {
        return weigh(Units.gpus(runningGpuMillionths), Units.cpus(runningCpuMillis));
    }

    private static double weigh(double gpus, double cpus) {
        return gpus + CPU_WEIGHT * cpus;
    }

    private double fading(long elapsedMs) {
        return Math.pow(0.5, (double) elapsedMs / policy.fairShareHalfLife().toMillis());
    }

    /** What is left now of one unit that was held for this long: the integral of {@link #fading}. */
    private double fadedHours(long elapsedMs) {
        return (1 - fading(elapsedMs)) * policy.fairShareHalfLife().toMillis() / HOUR_MS / Math.log(2);
    }
}
