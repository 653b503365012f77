package io.berth.scheduling.placement;

import com.google.common.primitives.ImmutableLongArray;
import io.berth.api.records.Resources;
import java.util.Arrays;

/** All that {@link Fit} and {@link Placer} read of a ledger. It sorts by free GPUs first, and then by free CPUs. */
final class Likeness implements Comparable<Likeness> {
    private final long[] traits;

    private Likeness(long... traits) {
        this.traits = traits;
    }

    static Likeness of(NodeLedger ledger) {
        ImmutableLongArray.Builder traits = ImmutableLongArray.builder(
                        7 + 2 * ledger.gpus().size())
                .add(ledger.freeGpuMillionths())
                .add(ledger.freeCpuMillis())
                .add(ledger.freeMemoryMb())
                .add(ledger.hardware().fingerprint())
                .add(Math.min(1, ledger.freeTasks()))
                .add(Math.min(1, ledger.holdings().size()))
                .add(ledger.withheld().cpuMillis());
        for (GpuLedger gpu : ledger.gpus()) {
            traits.add(gpu.freeMillionths()).add(gpu.objection().isEmpty() ? gpu.reservedMemoryMb() : -1);
        }
        return new Likeness(traits.build().toArray());
    }

    /** No ledger that sorts before it has room. */
    static Likeness leastFor(Resources needs) {
        return new Likeness(Fit.leastGpuMillionths(needs), needs.getCpuMillis());
    }

    @Override
    public int compareTo(Likeness other) {
        return Arrays.compare(traits, other.traits);
    }
}
