package io.berth.api;

import static io.berth.testing.Guard.promptly;
import static io.berth.testing.Guard.valueOrRefusal;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.testing.Damage;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class IdsFuzzTest {
    @Property(seed = "1")
    void idIsTheNumbersThatWereWrittenOrIsRefused(@ForAll("ids") String text) {
        valueOrRefusal(BerthException.class, () -> Ids.parse(text))
                .ifPresent(id ->
                        assertThat(text).matches("0*" + id.getJob() + (id.hasTask() ? "\\.0*" + id.getTask() : "")));
        valueOrRefusal(BerthException.class, () -> Ids.parseJob(text))
                .ifPresent(job -> assertThat(text).matches("0*" + job));
    }

    @Provide
    Arbitrary<String> ids() {
        return Damage.toText("42", "42.7");
    }

    @Property(seed = "1")
    void tokenHasOneSpellingAndNeverShowsItsSecret(@ForAll("tokens") String text) {
        promptly(() -> UserToken.parse(text).ifPresent(token -> {
            assertThat(token.text()).isEqualTo(text).matches("\\w{100}");
            assertThat(UserToken.isId(token.id())).isTrue();
            assertThat(token.toString()).doesNotContain(token.secret());
        }));
    }

    @Provide
    Arbitrary<String> tokens() {
        return Damage.toText(new UserToken("0a".repeat(6), "1b".repeat(24), "2c".repeat(16)).text());
    }
}
