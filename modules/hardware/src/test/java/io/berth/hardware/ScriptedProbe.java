package io.berth.hardware;

import io.berth.api.records.GpuSample;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** Finds what the test last told it to. */
final class ScriptedProbe implements GpuProbe {
    interface Answer {
        Reading give() throws ProbeException;
    }

    private final String name;
    volatile Answer answer = () -> Reading.NONE;

    ScriptedProbe(String name, Card... cards) {
        this.name = name;
        finds(cards);
    }

    /** Its id is its UUID too, if it is NVIDIA's. */
    static Card card(String vendor, String id, int bus) {
        return new Card(
                Card.device(vendor, id, "Test", OptionalInt.of(8192)).setSelector(vendor.equals("nvidia") ? id : ""),
                GpuSample.newBuilder().setUsedMemoryMb(1),
                "0000:%02x:00.0".formatted(bus));
    }

    void finds(Card... cards) {
        answer = () -> new Reading(List.of(cards), "12.4", "");
    }

    ScriptedProbe fails(String clause) {
        answer = () -> {
            throw new ProbeException(clause);
        };
        return this;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Optional<String> absence() {
        return Optional.empty();
    }

    @Override
    public Reading read() throws ProbeException {
        return answer.give();
    }
}
