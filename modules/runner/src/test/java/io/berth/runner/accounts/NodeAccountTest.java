package io.berth.runner.accounts;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.records.Exit;
import io.berth.runner.wire.Here;
import io.berth.runner.wire.Owner;
import io.berth.runner.wire.ProcessSpec;
import org.junit.jupiter.api.Test;

class NodeAccountTest {
    private static final NodeAccount PERSONAL = new NodeAccount("ada", false, false);
    private static final NodeAccount TRUSTING = new NodeAccount("ada", false, true);

    @Test
    void nodeThatCannotChangeAccountsTakesItsOwnAndAdminsJobsOnly() {
        assertThat(PERSONAL.objection(job("ada", false).build())).isEmpty();
        assertThat(PERSONAL.objection(job("bob", true).build())).isEmpty();
        assertThat(PERSONAL.runsJobsOf("bob")).isTrue();

        Exit refusal = PERSONAL.objection(job("bob", false).build()).orElseThrow();
        assertThat(refusal.getKind()).isEqualTo(Exit.Kind.NOT_STARTED);
        assertThat(refusal.getUnsuitable()).isTrue();
        assertThat(refusal.getDetail()).contains("runs as ada", "trust_all_users");
    }

    @Test
    void trustingAllUsersOpensNeitherRootNorHere() {
        assertThat(TRUSTING.objection(job("bob", false).build())).isEmpty();

        NodeAccount root = new NodeAccount("root", true, true);
        assertThat(root.runsJobsOf("bob")).isFalse();
        assertThat(root.objection(job("root", false).build())).isPresent();
        assertThat(TRUSTING.objection(
                        job("ada", false).setHere(Here.newBuilder().setPid(2)).build()))
                .map(Exit::getKind)
                .contains(Exit.Kind.START_FAILED);
    }

    private static ProcessSpec.Builder job(String owner, boolean admin) {
        return ProcessSpec.newBuilder()
                .setOwner(Owner.newBuilder().setAccount(owner).setAdmin(admin));
    }
}
