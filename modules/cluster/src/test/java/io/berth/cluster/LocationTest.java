package io.berth.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.berth.config.HostPort;
import io.berth.config.Membership;
import io.berth.config.Role;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class LocationTest {
    private static final List<HostPort> THREE =
            List.of(new HostPort("127.0.0.2", 7), new HostPort("127.0.0.3", 7), new HostPort("127.0.0.3", 8));

    @Test
    void mastersThatShareThisMachineAndAPortGiveThatPort() {
        HostPort first = new HostPort("127.0.0.2", 7000);

        assertThat(Location.listedPort(List.of(first, new HostPort("127.0.0.3", 7000))))
                .contains(7000);
        assertThat(Location.listedPort(List.of(first, new HostPort("127.0.0.2", 7001))))
                .isEmpty();
    }

    @Test
    void masterFindsItsSeatByAddressAndPort() {
        Membership master = new Membership(Role.BOTH, "127.0.0.3", Optional.empty(), THREE);

        assertThat(Location.find(master, 8).seat()).contains(THREE.get(2));
        assertThatThrownBy(() -> Location.find(master, 9)).hasMessageContaining("listens on 127.0.0.3:9");
    }

    @Test
    void nodeThatIsOpenToOthersNeverAdvertisesLoopback() {
        Membership bound = new Membership(Role.BOTH, "192.0.2.7", Optional.of("localhost"), List.of());
        assertThat(Location.find(bound, 7).advertised()).isEqualTo("192.0.2.7");

        Optional<String> network = Location.firstNetworkAddress();
        assumeTrue(network.isPresent(), "this machine has no address but loopback");
        Membership everywhere =
                new Membership(Role.BOTH, "0.0.0.0", Optional.empty(), List.of(new HostPort("127.0.0.1", 7)));
        assertThat(Location.find(everywhere, 7).advertised()).isEqualTo(network.get());
    }
}
