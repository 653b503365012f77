package io.berth.scheduling.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.api.BerthException;
import io.berth.api.records.ScheduleRecord;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecurrenceTest {
    /** 2030-01-01 is a Tuesday. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            */15 * * * *     |                  | 2030-01-01T00:00:00Z     | 01-01T00:15 01-01T00:30
            * * * * *        | UTC              | 2030-01-01T00:00:59.999Z | 01-01T00:01 01-01T00:02
            0 9 * * MON-FRI  | America/New_York | 2030-01-04T00:00:00Z     | 01-04T14:00 01-07T14:00
            @daily           | Asia/Kathmandu   | 2030-01-01T00:00:00Z     | 01-01T18:15 01-02T18:15
            @weekly          | UTC              | 2030-01-01T00:00:00Z     | 01-06T00:00 01-13T00:00
            0 0 * * 7        | UTC              | 2030-01-01T00:00:00Z     | 01-06T00:00 01-13T00:00
            0 0 * * 5-7      | UTC              | 2030-01-01T00:00:00Z     | 01-04T00:00 01-05T00:00 01-06T00:00 01-11T00:00
            0 0 * * 0-1      | UTC              | 2030-01-01T00:00:00Z     | 01-06T00:00 01-07T00:00 01-13T00:00
            0 0 * * 0-6      | UTC              | 2030-01-04T00:00:00Z     | 01-05T00:00 01-06T00:00 01-07T00:00
            0 0 * * 0-7      | UTC              | 2030-01-04T00:00:00Z     | 01-05T00:00 01-06T00:00 01-07T00:00
            0 0 * * sat,sun  | UTC              | 2030-01-01T00:00:00Z     | 01-05T00:00 01-06T00:00 01-12T00:00
            0 0 * * SUN-TUE  | UTC              | 2030-01-01T00:00:00Z     | 01-06T00:00 01-07T00:00 01-08T00:00 01-13T00:00
            0 0 * * */2      | UTC              | 2030-01-01T00:00:00Z     | 01-03T00:00 01-05T00:00 01-06T00:00 01-08T00:00
            0 0 9 * MON      | UTC              | 2030-01-01T00:00:00Z     | 01-07T00:00 01-09T00:00 01-14T00:00
            0 0 31 * *       | UTC              | 2030-01-01T00:00:00Z     | 01-31T00:00 03-31T00:00 05-31T00:00
            0 0 */10 * *     | UTC              | 2030-01-15T00:00:00Z     | 01-21T00:00 01-31T00:00 02-01T00:00
            5 8-18/5 1 JUN * | UTC              | 2030-01-01T00:00:00Z     | 06-01T08:05 06-01T13:05 06-01T18:05
            """)
    void cronLinesComeDueAsCronHasThem(String line, String zone, Instant from, String turnsInUtc) {
        assertTurns(line, zone == null ? "" : zone, from, turnsInUtc);
    }

    /** Prague's clocks skip from 02:00 to 03:00 on 31 March, and go back from 03:00 to 02:00 on 27 October. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 12 * * *   | 2030-03-30T00:00:00Z | 03-30T11:00 03-31T10:00
            30 2 * * *   | 2030-03-30T00:00:00Z | 03-30T01:30 03-31T01:30 04-01T00:30
            */30 * * * * | 2030-03-31T00:00:00Z | 03-31T00:30 03-31T01:00 03-31T01:30 03-31T02:00
            30 2 * * *   | 2030-10-26T00:00:00Z | 10-26T00:30 10-27T00:30 10-28T01:30
            30 2 * * *   | 2030-10-27T01:10:00Z | 10-28T01:30
            */30 * * * * | 2030-10-27T00:00:00Z | 10-27T00:30 10-27T01:00 10-27T01:30 10-27T02:00
            @hourly      | 2030-10-26T23:30:00Z | 10-27T00:00 10-27T01:00 10-27T02:00
            """)
    void summerTimeNeitherSkipsNorRepeatsADailyTurnAndLeavesNoGapInAnHourlyOne(
            String line, Instant from, String turnsInUtc) {
        assertTurns(line, "Europe/Prague", from, turnsInUtc);
    }

    @Test
    void leapDayIsWaitedFor() {
        long next = Recurrence.next(
                cron("0 0 29 2 *", ""), Instant.parse("2028-03-01T00:00:00Z").toEpochMilli());

        assertThat(Instant.ofEpochMilli(next)).isEqualTo("2032-02-29T00:00:00Z");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            * * * *     | UTC       | is not a cron line
            * * * * * * | UTC       | is not a cron line
            60 * * * *  | UTC       | is not a cron line
            */0 * * * * | UTC       | is not a cron line
            @reboot     | UTC       | is not a cron line
            0 0 30 2 *  | UTC       | never comes due
            0 0 31 4 *  | UTC       | never comes due
            * * * * *   | Mars/Base | is not a time zone
            """)
    void badLineOrZoneIsRefusedInWords(String line, String zone, String words) {
        assertThatThrownBy(() -> Recurrence.next(cron(line, zone), 0))
                .isInstanceOf(BerthException.class)
                .hasMessageContainingAll("BAD_REQUEST", words);
    }

    private static void assertTurns(String line, String zone, Instant from, String turnsInUtc) {
        List<Instant> expected = Stream.of(turnsInUtc.split(" "))
                .map(turn -> Instant.parse("2030-" + turn + ":00Z"))
                .toList();
        assertThat(Stream.iterate(from.toEpochMilli(), now -> Recurrence.next(cron(line, zone), now))
                        .skip(1)
                        .limit(expected.size())
                        .map(Instant::ofEpochMilli))
                .as(line)
                .isEqualTo(expected);
    }

    private static ScheduleRecord cron(String line, String zone) {
        return ScheduleRecord.newBuilder().setCron(line).setTimeZone(zone).build();
    }
}
