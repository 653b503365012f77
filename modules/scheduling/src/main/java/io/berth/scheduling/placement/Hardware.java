package io.berth.scheduling.placement;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.berth.api.records.GpuDevice;
import io.berth.api.records.NodeRecord;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What is worked out once from a node's offer, and shared by all its ledgers. */
final class Hardware {
    /** Its links are by the position of the other card. */
    static final class Card {
        final GpuDevice device;
        final int position;
        final String lowerCaseModel;
        final int[] links;

        private Card(NodeRecord offer, int position) {
            this.device = offer.getGpus(position);
            this.position = position;
            this.lowerCaseModel = device.getModel().toLowerCase(Locale.ROOT);
            this.links = device.getLinksCount() == 0
                    ? new int[0]
                    : offer.getGpusList().stream()
                            .mapToInt(other -> device.getLinksOrDefault(other.getId(), 0))
                            .toArray();
        }

        int linkTo(Card other) {
            return links.length == 0 ? 0 : links[other.position];
        }
    }

    private final NodeRecord offer;
    private final List<Card> cards = new ArrayList<>();
    private final Map<String, Card> cardsById = new HashMap<>();
    private final Set<String> vendors = new HashSet<>();
    private final long fingerprint;
    private int strongestLink;

    Hardware(NodeRecord offer) {
        this.offer = offer;
        Hasher traits = Hashing.murmur3_128().newHasher().putInt(offer.getCpuMillis());
        for (GpuDevice device : offer.getGpusList()) {
            Card card = new Card(offer, cards.size());
            cards.add(card);
            cardsById.put(device.getId(), card);
            vendors.add(device.getVendor());
            traits.putInt(device.getIndex())
                    .putUnencodedChars(device.getVendor() + "/" + device.getModel())
                    .putInt(device.getMemoryMb())
                    .putInt(device.getSlots())
                    .putBoolean(device.getParent().isEmpty());
            for (int link : card.links) {
                traits.putInt(link);
                strongestLink = Math.max(strongestLink, link);
            }
        }
        this.fingerprint = traits.hash().asLong();
    }

    NodeRecord offer() {
        return offer;
    }

    List<Card> cards() {
        return cards;
    }

    @Nullable
    Card card(String id) {
        return cardsById.get(id);
    }

    Set<String> vendors() {
        return vendors;
    }

    /** 0 if nothing is known of the links. */
    int strongestLink() {
        return strongestLink;
    }

    /** Of all that {@link Fit} reads here, so it is the same for machines that differ only in names and ids. */
    long fingerprint() {
        return fingerprint;
    }
}
