package io.berth.scheduling.fairshare;

import io.berth.api.records.UsageRecord;
import io.berth.config.Policy;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Every user's account and caps, and which accounts must be written. */
public final class UsageAccounts {
    private final Policy policy;
    private final boolean anyCaps;
    private final Map<String, UsageAccount> byUser = new HashMap<>();
    private final Map<String, Caps> capsByUser = new HashMap<>();
    private final Set<UsageAccount> unwritten = new LinkedHashSet<>();
    private final Function<String, UsageAccount> opening;

    public UsageAccounts(Policy policy, List<UsageRecord> stored) {
        this.policy = policy;
        this.anyCaps = Stream.of(policy.userJobs(), policy.userGpus())
                .anyMatch(cap -> cap.byDefault().isPresent() || !cap.overrides().isEmpty());
        this.opening =
                user -> new UsageAccount(UsageRecord.newBuilder().setUser(user).build(), policy);
        stored.forEach(record -> byUser.put(record.getUser(), new UsageAccount(record, policy)));
    }

    public UsageAccount of(String user) {
        return byUser.computeIfAbsent(user, opening);
    }

    public boolean hasCaps(String user) {
        return anyCaps && capsOf(user).exist();
    }

    public Caps capsOf(String user) {
        return capsByUser.computeIfAbsent(user, name -> Caps.of(name, policy));
    }

    /** The account, settled and due to be written. */
    public UsageAccount toChange(String user, long now) {
        UsageAccount account = of(user);
        account.settle(now);
        unwritten.add(account);
        return account;
    }

    /** By user. */
    public List<UsageAccount> all() {
        return byUser.values().stream()
                .sorted(Comparator.comparing(UsageAccount::user))
                .toList();
    }

    public List<UsageRecord> takeUnwritten() {
        List<UsageRecord> records = new ArrayList<>(unwritten.size());
        unwritten.forEach(account -> records.add(account.record()));
        unwritten.clear();
        return records;
    }
}
