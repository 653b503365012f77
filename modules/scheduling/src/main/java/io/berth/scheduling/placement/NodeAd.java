package io.berth.scheduling.placement;

import io.berth.api.records.NodeSample;
import io.berth.api.v1.Ad;
import io.berth.scheduling.requirement.Requirement;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** What requirements read of one offer of a node, and their verdicts on it. */
final class NodeAd {
    private static final int REMEMBERED_VERDICTS = 1000;

    private final Map<Requirement, Boolean> verdicts = new HashMap<>();

    private final Set<String> vendors;
    private final Ad.Builder draft;
    private Ad ad;

    NodeAd(Hardware hardware) {
        this.vendors = hardware.vendors();
        this.ad = hardware.offer().getAd();
        this.draft = ad.toBuilder();
    }

    Ad current() {
        return ad;
    }

    void onSample(NodeSample sample) {
        ad = draft.setAvailableMemMb(sample.getAvailableMemoryMb())
                .setTimestamp(sample.getTime() / 1000)
                .build();
    }

    /** A node with cards of several vendors shows the job the one that it asks for, if any. */
    boolean meets(Requirement requirement, String vendor) {
        if (requirement.text().isEmpty()) {
            return true;
        }
        if (!vendor.isEmpty() && !vendor.equals(ad.getGpuVendor()) && vendors.contains(vendor)) {
            return requirement.matches(ad.toBuilder().setGpuVendor(vendor).build());
        }
        if (requirement.readsSamples()) {
            return requirement.matches(ad);
        }
        Boolean verdict = verdicts.get(requirement);
        if (verdict == null) {
            if (verdicts.size() >= REMEMBERED_VERDICTS) {
                verdicts.clear();
            }
            verdict = requirement.matches(ad);
            verdicts.put(requirement, verdict);
        }
        return verdict;
    }
}
