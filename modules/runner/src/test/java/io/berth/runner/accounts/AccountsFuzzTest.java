package io.berth.runner.accounts;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.InvalidProtocolBufferException;
import io.berth.api.Ids;
import io.berth.api.records.AttemptStatus;
import io.berth.api.records.Exit;
import io.berth.runner.wire.AttemptState;
import io.berth.testing.Damage;
import java.io.IOException;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class AccountsFuzzTest {
    @Property(seed = "1")
    void entryGivesTheAccountThatWasAskedForOrAReason(@ForAll("entries") String entry) {
        try {
            Account account = AccountLookup.parse("ann", entry);
            assertThat(account.name()).isEqualTo("ann");
            assertThat(List.of(account.uid(), account.gid())).doesNotContain(-1);
        } catch (IOException refusal) {
            assertThat(refusal).hasMessageContaining("ann");
        }
    }

    @Property(seed = "1")
    void whateverAUsersSupervisorSaysStaysWithinRootsRecord(@ForAll("statuses") byte[] bytes) {
        AttemptState known = AttemptState.newBuilder()
                .setStatus(AttemptStatus.newBuilder().setId(Ids.attempt(7, 0, 1)))
                .build();
        AttemptStatus said;
        try {
            said = AttemptStatus.parseFrom(bytes);
        } catch (InvalidProtocolBufferException breaksTheLink) {
            return;
        }

        AttemptStatus believed = UserReports.status(said, known, 1000, 5000);

        assertThat(believed.getId()).isEqualTo(known.getStatus().getId());
        assertThat(believed.getPid()).isNotNegative();
        assertThat(believed.getExit().getRunMs()).isBetween(0L, 1000L);
        assertThat(believed.getNote() + believed.getExit().getDetail()).doesNotContainPattern("\\p{Cc}");
    }

    @Provide
    Arbitrary<String> entries() {
        return Arbitraries.of("1000", "4294967295", "9999999999")
                .flatMap(id -> Damage.toText("ann:x:" + id + ":100:Ann:/home/ann:/bin/sh\n"));
    }

    @Provide
    Arbitrary<byte[]> statuses() {
        return Damage.toBytes(AttemptStatus.newBuilder()
                .setId(Ids.attempt(8, 0, 1))
                .setPid(42)
                .setNote("a note")
                .setExit(Exit.newBuilder()
                        .setKind(Exit.Kind.START_FAILED)
                        .setDetail("a detail")
                        .setRunMs(70_000))
                .build()
                .toByteArray());
    }
}
