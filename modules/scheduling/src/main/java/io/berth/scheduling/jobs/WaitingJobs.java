package io.berth.scheduling.jobs;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.berth.api.records.JobRecord;
import io.berth.api.v1.JobState;

/** How many jobs are queued, whether or not they are ready to start. */
public final class WaitingJobs {
    private final Multiset<String> byUser = HashMultiset.create();
    private int gangs;

    /** The sign is 1 for a record that is installed, and -1 for the one that it replaces. */
    public void count(JobRecord record, int sign) {
        if (record.getState() == JobState.QUEUED) {
            byUser.setCount(record.getUser(), byUser.count(record.getUser()) + sign);
            gangs += record.getSpec().getGang() ? sign : 0;
        }
    }

    public int all() {
        return byUser.size();
    }

    public int of(String user) {
        return byUser.count(user);
    }

    public int gangs() {
        return gangs;
    }
}
