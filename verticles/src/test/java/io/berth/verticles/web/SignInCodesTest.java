package io.berth.verticles.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Ticker;
import io.berth.api.bus.Claim;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class SignInCodesTest {
    private static final Claim ADA = Claim.newBuilder().setAccount("ada").build();

    private final AtomicLong nanos = new AtomicLong();
    private final SignInCodes codes = new SignInCodes(new Ticker() {
        @Override
        public long read() {
            return nanos.get();
        }
    });

    @Test
    void codeIsGoodOnceAndOnlyForItsLife() {
        String used = codes.issue(ADA);
        String kept = codes.issue(ADA);

        assertThat(codes.redeem(used)).isEqualTo(ADA);
        assertThatThrownBy(() -> codes.redeem(used)).hasMessageStartingWith("UNAUTHENTICATED");
        nanos.set(SignInCodes.LIFE.toNanos());
        assertThatThrownBy(() -> codes.redeem(kept)).hasMessageContaining("berth ui");
    }
}
