package io.berth.service.access;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.bus.Claim;
import io.berth.testing.Damage;
import java.util.Optional;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class SignerFuzzTest {
    private static final Claim CLAIM =
            Claim.newBuilder().setAccount("ada").setExpiry(2000).build();
    private static final Signer SIGNER = new Signer("session_", new byte[] {1});
    private static final String SIGNED = SIGNER.sign(CLAIM);

    @Property(seed = "1")
    void onlyTheVeryTextThatWasSignedIsAClaim(@ForAll("offers") String offered) {
        assertThat(SIGNER.check(offered, 1000)).isEqualTo(Optional.of(CLAIM).filter(claim -> offered.equals(SIGNED)));
        assertThat(SIGNER.check(offered, 2000)).isEmpty();
    }

    @Provide
    Arbitrary<String> offers() {
        return Damage.toText(SIGNED, new Signer("session_", new byte[] {2}).sign(CLAIM));
    }
}
