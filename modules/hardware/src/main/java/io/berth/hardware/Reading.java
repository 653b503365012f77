package io.berth.hardware;

import java.util.List;

/**
 * What a probe found at one moment.
 *
 * @param cards each vendor's in the order in which its libraries number them
 * @param version of CUDA or of AMD's driver; empty if unknown
 * @param gap a clause that follows the probe's name, if cards may be missing through no fault of their own
 */
record Reading(List<Card> cards, String version, String gap) {
    static final Reading NONE = new Reading(List.of());

    Reading {
        cards = List.copyOf(cards);
    }

    Reading(List<Card> cards) {
        this(cards, "", "");
    }
}
