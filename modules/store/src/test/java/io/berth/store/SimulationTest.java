package io.berth.store;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import io.berth.store.Simulation.Tampering;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class SimulationTest {
    private static final int SEEDS = Integer.getInteger("simulation.seeds", 30);
    private static final int FIRST_SEED = Integer.getInteger("simulation.firstSeed", 1);

    /** Without it, a removed rule's run stops at the first seed that catches it. */
    private static final int REMOVAL_SEEDS = Integer.getInteger("simulation.removalSeeds", 0);

    private static final int MOST_SEEDS_TO_CATCH = 500;

    private DatabaseFile file;

    @BeforeEach
    void create(@TempDir Path directory) {
        file = DatabaseFile.openOrCreate(directory.resolve("berth.db"), () -> 1, true);
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 5})
    void nothingAcknowledgedIsLostAndTheDisksEndEqual(int masters) {
        Multiset<String> tally = TreeMultiset.create();
        for (int seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++) {
            try {
                Ledger.check(run(masters, seed, Tampering.NONE, tally), "the disks never became equal");
            } catch (RuntimeException | Ledger.Violation failure) {
                throw new AssertionError(
                        "-Dsimulation.seeds=1 -Dsimulation.firstSeed=" + seed + " replays this", failure);
            }
        }
        System.out.println(masters + " masters, " + SEEDS + " seeds: " + tally);
        if (SEEDS >= 10) {
            assertThat(List.of("acknowledged batches", "takeovers", "crashes", "copies", "voters wiped"))
                    .allSatisfy(
                            event -> assertThat(tally.count(event)).as(event).isGreaterThan(SEEDS / 2));
        }
    }

    @ParameterizedTest
    @EnumSource
    void removingARuleBreaksAPromise(RemovedRule rule) {
        Multiset<String> violations = TreeMultiset.create();
        int seed = 0;
        while (seed < REMOVAL_SEEDS || (violations.isEmpty() && seed < MOST_SEEDS_TO_CATCH)) {
            try {
                run(3, ++seed, rule.tampering(), TreeMultiset.create());
            } catch (Ledger.Violation violation) {
                violations.add(String.valueOf(violation.getMessage()));
            }
        }
        System.out.println(rule + " fails " + violations.size() + " of " + seed + " seeds: " + violations);
        assertThat(violations).isNotEmpty();
    }

    @Test
    void seedReplaysExactly() {
        Multiset<String> first = TreeMultiset.create();
        Multiset<String> second = TreeMultiset.create();

        run(5, 7, Tampering.NONE, first);
        run(5, 7, Tampering.NONE, second);

        assertThat(second).isNotEmpty().isEqualTo(first);
    }

    private boolean run(int masters, long seed, Tampering tampering, Multiset<String> tally) {
        try (Simulation simulation = new Simulation(file, masters, seed, tampering, tally)) {
            return simulation.run();
        }
    }
}
