package io.berth.runner.accounts;

import static io.berth.runner.accounts.SharedServer.NEVER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class AccountLookupTest {
    @Test
    void readsAnEntryWithALargeUid() throws Exception {
        assertThat(lookup("echo 'ada:*:4000000000:20:Ada L,,,:/home/ada:'", NEVER)
                        .find("ada"))
                .isEqualTo(new Account("ada", (int) 4_000_000_000L, 20, "/home/ada", ""));
    }

    @Test
    void entryOfAnotherNameIsNotTaken() {
        assertThatThrownBy(() -> lookup("echo root:x:0:0::/root:/bin/sh", NEVER).find("Root"))
                .hasMessageContaining("no account named 'Root'");
    }

    @Test
    void directoryServerThatHangsOrFailsIsNamedAsTheCause() {
        assertThatThrownBy(
                        () -> lookup("exec sleep 600", Duration.ofMillis(100)).find("ada"))
                .hasMessage("looking up the account ada took more than 0.1 s; check `getent passwd ada` on the node");
        assertThatThrownBy(() -> lookup("exit 1", NEVER).find("ada")).hasMessageContaining("failed with code 1");
    }

    private static AccountLookup lookup(String script, Duration patience) {
        return new AccountLookup(List.of("sh", "-c", script), patience);
    }
}
