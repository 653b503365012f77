package io.berth.verticles.notifier;

import static io.berth.verticles.notifier.Fixtures.failedJob;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class WebhookTest {
    @AutoClose
    private final Receiver receiver = new Receiver();

    @Test
    void sendsTheSameNoticeAgainAfterFailuresThatMayPass() throws InterruptedException {
        receiver.answer(503, Receiver.HANG_UP, 429);

        assertThat(tell(receiver.url())).isEmpty();
        assertThat(receiver.requests)
                .hasSize(4)
                .extracting(Receiver.Request::body)
                .containsOnly(receiver.requests.get(0).body());
    }

    @Test
    void givesUpAfterTheLastRetry() throws InterruptedException {
        receiver.answer(500, 500, 500, 502);

        assertThat(tell(receiver.url())).contains("it answered 502");
        assertThat(receiver.requests).hasSize(4);
    }

    @Test
    void doesNotRepeatARefusedRequest() throws InterruptedException {
        receiver.answer(404);

        assertThat(tell(receiver.url())).contains("it answered 404");
        assertThat(receiver.requests).hasSize(1);
    }

    @Test
    void doesNotFollowARedirect() throws InterruptedException {
        receiver.answer(307);

        assertThat(tell(receiver.url())).contains("it answered 307, and redirects are not followed");
        assertThat(receiver.requests).hasSize(1);
    }

    @Test
    void saysWhenNobodyListens() throws InterruptedException {
        URI url = receiver.url();
        receiver.close();

        assertThat(tell(url)).contains("it cannot be connected to");
    }

    @Test
    void waitsNoLongerThanTheTimeout() throws InterruptedException {
        receiver.answer(Receiver.SILENCE);

        assertThat(new Webhook(receiver.url(), Duration.ofSeconds(1), List.of())
                        .tell(failedJob(1).build()))
                .contains("it did not answer within 1s");
    }

    @Test
    void doesNotWaitForTheBodyOfTheAnswer() throws InterruptedException {
        receiver.answer(Receiver.ENDLESS_BODY);

        assertThat(tell(receiver.url())).isEmpty();
    }

    @Test
    void sendsCredentialsInTheUrlAsBasicAuthentication() throws InterruptedException {
        tell(receiver.url("ada:p%40ss@"));

        assertThat(receiver.requests.get(0).headers().getFirst("Authorization")).isEqualTo("Basic YWRhOnBAc3M=");
    }

    private static Optional<String> tell(URI url) throws InterruptedException {
        return new Webhook(url, Duration.ofMinutes(1), Collections.nCopies(Webhook.BACK_OFFS.size(), Duration.ZERO))
                .tell(failedJob(1).build());
    }
}
