package io.berth.scheduling.fairshare;

import io.berth.api.records.UsageRecord;
import io.berth.config.Policy;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Every user's account and caps, and which accounts must be written. */
public final class Accounts {
    private final Policy policy;
    private final Map<String, Account> byUser = new TreeMap<>();
    private final Map<String, Caps> capsByUser = new HashMap<>();
    private final Set<Account> unwritten = new LinkedHashSet<>();

    public Accounts(Policy policy, List<UsageRecord> stored) {
        this.policy = policy;
        stored.forEach(record -> byUser.put(record.getUser(), new Account(record, policy)));
    }

    public Account of(String user) {
        return byUser.computeIfAbsent(
                user, name -> new Account(UsageRecord.newBuilder().setUser(name).build(), policy));
    }

    public Caps capsOf(String user) {
        return capsByUser.computeIfAbsent(user, name -> Caps.of(name, policy));
    }

    /** The account, settled and due to be written. */
    public Account toChange(String user, long now) {
        Account account = of(user);
        account.settle(now);
        unwritten.add(account);
        return account;
    }

    public Collection<Account> all() {
        return byUser.values();
    }

    public List<UsageRecord> takeUnwritten() {
        List<UsageRecord> records = unwritten.stream().map(Account::record).toList();
        unwritten.clear();
        return records;
    }
}
