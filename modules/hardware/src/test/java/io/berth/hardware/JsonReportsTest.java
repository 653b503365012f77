package io.berth.hardware;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class JsonReportsTest {
    @Test
    void warningsAroundTheDocumentAreIgnored() throws Exception {
        Element report =
                JsonReports.parse("[WARNING] low power\r\n[{\"A\": {\"b\": \"45.7\"}, \"c\": null}]\nWARNING: more");

        assertThat(report.children().get(0).number("a", "B")).hasValue(45);
        assertThat(report.children().get(0).text("c")).isEmpty();
    }

    @Test
    void documentCutShortAnywhereIsAFailureNotAShorterList() {
        String whole = "{\"card0\": {\"a\": [1, 2]}, \"card1\": {}}";
        for (int length = 0; length < whole.length(); length++) {
            String part = whole.substring(0, length);
            assertThatThrownBy(() -> JsonReports.parse(part)).as(part).isInstanceOf(ProbeException.class);
        }
    }

    @Test
    void endlessNestingIsAFailure() {
        assertThatThrownBy(() -> JsonReports.parse("{\"a\":".repeat(100_000))).isInstanceOf(ProbeException.class);
    }
}
