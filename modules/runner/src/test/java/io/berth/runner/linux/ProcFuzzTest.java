package io.berth.runner.linux;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.testing.Damage;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class ProcFuzzTest {
    private static final String AFTER_NAME =
            ") S 5 6 7 0 -1 4194560 1 0 0 0 10 20 30 40 20 0 1 0 999 1 1 18446744073709551615 4096" + " 0".repeat(23)
                    + " 100 164 0\n";

    @Property(seed = "1")
    void noNameThatAProcessGivesItselfChangesItsStat(@ForAll("names") String name) {
        assertThat(ProcessStat.parse(8, "8 (" + name + AFTER_NAME))
                .isEqualTo(new ProcessStat(8, 5, 6, 7, 999, true, true, 64, false, 100));
    }

    @Property(seed = "1")
    void damagedStatIsReadOrNamed(@ForAll("stats") String line) {
        try {
            assertThat(ProcessStat.parse(8, line).pid()).isEqualTo(8);
        } catch (IllegalStateException refusal) {
            assertThat(refusal).hasMessageStartingWith("/proc/8/stat is not");
        }
    }

    @Property(seed = "1")
    void memoryIsNeverNegative(@ForAll("statuses") String status) {
        assertThat(TreeMeter.bytes(status, "RssAnon")).isNotNegative();
    }

    @Property(seed = "1")
    void recordOfAProcessIsReadWholeOrNotAtAll(@ForAll("records") String text) {
        KnownProcess.parse(text)
                .ifPresent(process ->
                        assertThat(KnownProcess.parse(process.format())).contains(process));
    }

    @Provide
    Arbitrary<String> names() {
        return Damage.toText("a) Z 1 (b");
    }

    @Provide
    Arbitrary<String> stats() {
        return Damage.toText("8 (sh" + AFTER_NAME);
    }

    @Provide
    Arbitrary<String> statuses() {
        return Damage.toText("Name:\tsh\nRssAnon:\t 1234567 kB\nVmSwap:\t 0 kB\n");
    }

    @Provide
    Arbitrary<String> records() {
        return Damage.toText(new KnownProcess("boot", 42, 999).format());
    }
}
