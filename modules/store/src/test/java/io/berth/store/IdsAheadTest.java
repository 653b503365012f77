package io.berth.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.JobFilter;
import io.berth.api.bus.JobQuery;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class IdsAheadTest {
    private final IdsAhead ahead = new IdsAhead();

    @Test
    void aNewReaderKnowsNothingAndSoMustLook() {
        assertThat(ahead.remaining(after(0, false))).isEmpty();
        assertThat(ahead.isWhole()).isFalse();
    }

    @Test
    void eachPageBeginsAfterTheLastEvenIfThatEndedOnAJobThatIsNotLive() {
        ahead.keep(List.of(9L, 7L, 4L, 2L));

        assertThat(ahead.remaining(after(7, true))).containsExactly(4L, 2L);
        assertThat(ahead.remaining(after(3, true))).containsExactly(2L);
        assertThat(ahead.isWhole()).isTrue();
    }

    @Test
    void ofALongQueueOnlyTheStartIsKept() {
        ahead.keep(LongStream.rangeClosed(1, IdsAhead.KEPT + 1).boxed().toList());

        assertThat(ahead.remaining(after(IdsAhead.KEPT - 1, false))).containsExactly((long) IdsAhead.KEPT);
        assertThat(ahead.isWhole()).isFalse();
    }

    private static JobFilter after(long id, boolean newestFirst) {
        return new JobFilter(
                JobQuery.newBuilder().setAfterId(id).setNewestFirst(newestFirst).build());
    }
}
