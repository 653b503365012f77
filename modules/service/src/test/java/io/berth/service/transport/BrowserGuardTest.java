package io.berth.service.transport;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BrowserGuardTest {
    private final BrowserGuard guard = new BrowserGuard(List.of("GPU-1", "gpu-1.lab.example"));

    @ParameterizedTest
    @ValueSource(strings = {"127.0.0.1", "10.0.0.7", "[::1]", "LocalHost", "gpu-1", "GPU-1.lab.example."})
    void addressesAndOwnNamesAreAnswered(String host) {
        assertThatCode(() -> guard.requireOwnName(host)).doesNotThrowAnyException();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"other.example", "gpu-1.other.example", "127.0.0.1.other.example", "localhost.other.example", ""
            })
    void nameThatSomeoneElseCouldPointHereIsRefused(String host) {
        assertThatThrownBy(() -> guard.requireOwnName(host)).hasMessageContainingAll("FORBIDDEN", "web.hosts");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "http://other.example",
                "http://gpu-1:8888",
                "http://gpu-1",
                "http://gpu-1:9090.other.example",
                "null",
                ""
            })
    void pageFromAnyOtherHostOrPortIsRefused(String origin) {
        BrowserGuard.requireOwnPage("https://GPU-1:9090", "gpu-1:9090");

        assertThatThrownBy(() -> BrowserGuard.requireOwnPage(origin, "gpu-1:9090"))
                .hasMessageStartingWith("FORBIDDEN");
    }
}
