package io.berth.hardware;

import io.berth.api.Limits;
import io.berth.api.Text;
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
        version = Text.abbreviate(version, Limits.NAME_CHARACTERS);
    }

    Reading(List<Card> cards) {
        this(cards, "", "");
    }

    /** Before any work that is done for each pair of cards, or runs a tool for each. */
    static void requireFew(long cards) throws ProbeException {
        if (cards > Limits.GPUS) {
            throw new ProbeException("lists " + cards + " GPUs, and a node can have " + Limits.GPUS);
        }
    }
}
