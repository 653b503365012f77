package io.berth.scheduling;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeSet;

/** The jobs whose delay, back-off or exclusion from a node has yet to end, soonest first. */
final class Alarms {
    private final TreeSet<Job> jobs =
            new TreeSet<>(Comparator.<Job>comparingLong(job -> job.alarmTime).thenComparingLong(Job::id));

    void set(Job job, long time) {
        if (time != job.alarmTime) {
            jobs.remove(job);
            job.alarmTime = time;
            if (time != Job.NEVER) {
                jobs.add(job);
            }
        }
    }

    long next() {
        return jobs.isEmpty() ? Job.NEVER : jobs.first().alarmTime;
    }

    List<Job> takeDue(long now) {
        List<Job> due = new ArrayList<>();
        while (next() <= now) {
            due.add(jobs.first());
            set(jobs.first(), Job.NEVER);
        }
        return due;
    }
}
