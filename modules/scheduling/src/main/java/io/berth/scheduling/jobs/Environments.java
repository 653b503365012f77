package io.berth.scheduling.jobs;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.protobuf.ByteString;
import io.berth.api.records.Environment;
import java.util.HashMap;
import java.util.Map;

/** The environments of live jobs, each held once. */
public final class Environments {
    private final Map<ByteString, Environment> byDigest = new HashMap<>();
    private final Multiset<ByteString> users = HashMultiset.create();

    /** Returns whether it is new here, and so may be missing from the disk. */
    public boolean offer(Environment environment) {
        return !environment.getDigest().isEmpty() && byDigest.putIfAbsent(environment.getDigest(), environment) == null;
    }

    public Environment get(ByteString digest) {
        return byDigest.getOrDefault(digest, Environment.getDefaultInstance());
    }

    public void retain(ByteString digest) {
        users.add(digest);
    }

    public void release(ByteString digest) {
        if (users.remove(digest, 1) == 1) {
            byDigest.remove(digest);
        }
    }
}
