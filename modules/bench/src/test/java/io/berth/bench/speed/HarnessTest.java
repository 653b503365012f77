package io.berth.bench.speed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Set;
import org.junit.jupiter.api.Test;

class HarnessTest {
    private final StringWriter printed = new StringWriter();
    private final PrintWriter out = new PrintWriter(printed, true);

    @Test
    void contendersTakeTurnsAndEachGetsItsMedian() {
        Iterator<Double> figures = List.of(9.0, 10.0, 1.0, 30.0, 2.0, 20.0).iterator();
        try (Stage stage = new Stage(3, 1, Set.of(), out)) {
            Rounds rounds = new Rounds(stage);
            rounds.add("a", figures::next);
            rounds.add("b", figures::next);
            rounds.run();

            assertThat(rounds.median("a")).isEqualTo(2);
            assertThat(rounds.medianOfPeer("b")).hasValue(20);
            assertThat(rounds.medianOfPeer("absent")).isEmpty();
        }
    }

    @Test
    void aGoalIsJudgedBeforeRoundingAndOnlyAtFullSize() {
        new Results(out, true).addRatio("full", 4999, OptionalDouble.of(10_000), Results.Goal.atLeast(0.5));
        new Results(out, false).add("trial", 12_345, "jobs/s", Results.Goal.atLeast(1));

        assertThat(printed.toString().lines())
                .contains("| full | 0.5 times | at least 0.5: **missed** |", "| trial | 12,300 jobs/s |  |");
    }

    @Test
    void aProgramThatFailsGivesNoFigureAndClosingTheStageLeavesNothing() {
        Stage stage = new Stage(1, 1, Set.of(), out);
        Process server = stage.program("sleep", "600").serve(stage);
        try (stage) {
            assertThatThrownBy(stage.program("sh", "-c", "echo broken >&2; exit 3")::run)
                    .hasMessageEndingWith("exited 3: broken");
        }

        assertThat(server.isAlive()).isFalse();
        assertThat(stage.directory()).doesNotExist();
    }
}
