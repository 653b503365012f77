package io.berth.scheduling.jobs;

import com.google.protobuf.ByteString;
import io.berth.api.records.JobRecord;
import io.berth.api.records.JobSpec;
import io.berth.api.records.Resources;
import java.util.HashMap;
import java.util.Map;

/** Each record comes off the wire or the disk with its own copy of what most jobs have in common. This keeps one. */
public final class CommonParts {
    /** Then it starts afresh, which costs only another copy of each. */
    private static final int MOST_KEPT = 2000;

    /** Parts outlast their jobs here, so large ones are not kept. */
    private static final int MOST_BYTES = 200;

    private final Map<String, String> names = new HashMap<>();
    private final Map<String, String> texts = new HashMap<>();
    private final Map<ByteString, ByteString> contexts = new HashMap<>();
    private final Map<ByteString, ByteString> words = new HashMap<>();
    private final Map<Resources, Resources> needs = new HashMap<>();

    /** An equal record. */
    public JobRecord sharedIn(JobRecord job) {
        JobSpec spec = job.getSpec();
        JobSpec.Builder shared = spec.toBuilder()
                .setName(one(spec.getName(), texts))
                .setRequirement(one(spec.getRequirement(), texts))
                .setCwd(one(spec.getCwd(), contexts))
                .setCallerDirectory(one(spec.getCallerDirectory(), contexts))
                .setCallerOs(one(spec.getCallerOs(), names))
                .setEnvironmentDigest(one(spec.getEnvironmentDigest(), contexts));
        if (spec.hasResources()) {
            shared.setResources(one(spec.getResources(), spec.getResources().getSerializedSize(), needs));
        }
        for (int word = 0; word < spec.getArgvCount(); word++) {
            shared.setArgv(word, one(spec.getArgv(word), words));
        }
        return job.toBuilder()
                .setSpec(shared)
                .setOwner(one(job.getOwner(), names))
                .setUser(one(job.getUser(), names))
                .build();
    }

    private static String one(String part, Map<String, String> kept) {
        return one(part, part.length(), kept);
    }

    private static ByteString one(ByteString part, Map<ByteString, ByteString> kept) {
        return one(part, part.size(), kept);
    }

    private static <T> T one(T part, int bytes, Map<T, T> kept) {
        if (bytes == 0 || bytes > MOST_BYTES) {
            return part;
        }
        if (kept.size() >= MOST_KEPT) {
            kept.clear();
        }
        return kept.computeIfAbsent(part, first -> first);
    }
}
