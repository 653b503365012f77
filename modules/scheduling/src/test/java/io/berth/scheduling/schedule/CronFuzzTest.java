package io.berth.scheduling.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.BerthException;
import io.berth.api.records.ScheduleRecord;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tuple;
import net.jqwik.api.constraints.IntRange;

class CronFuzzTest {
    @Property(seed = "1")
    void lineIsRefusedInPlainWordsOrComesDueAgainAndAgain(
            @ForAll("lines") String line, @ForAll("zones") String zone, @ForAll @IntRange(max = 500_000) int minutes) {
        ScheduleRecord schedule =
                ScheduleRecord.newBuilder().setCron(line).setTimeZone(zone).build();
        long now = 1_800_000_000_000L + minutes * 60_001L;
        long first;
        try {
            first = Recurrence.next(schedule, now);
        } catch (BerthException refusal) {
            assertThat(refusal.sentence()).contains("cron line").doesNotContain("out of bounds", "null");
            return;
        }

        assertThat(first).isGreaterThan(now);
        assertThat(Recurrence.next(schedule, first)).isGreaterThan(first);
    }

    @Provide
    Arbitrary<String> lines() {
        Arbitrary<String> values = Arbitraries.of(
                "*", "0", "1", "2", "7", "12", "29", "31", "60", "sun", "FEB", "?", "L", "", "99999999999");
        Arbitrary<String> fields = Arbitraries.frequencyOf(
                Tuple.of(6, Arbitraries.of("*", "1", "2")),
                Tuple.of(1, values),
                Tuple.of(
                        2,
                        Combinators.combine(values, Arbitraries.of("-", "/", ",", "-/", "-7/", "#", " ", "|"), values)
                                .as((from, sign, to) -> from + sign + to)));
        return fields.list().ofSize(5).map(all -> String.join(" ", all));
    }

    @Provide
    Arbitrary<String> zones() {
        return Arbitraries.of("", "Europe/Oslo", "Australia/Lord_Howe", "America/Santiago");
    }
}
