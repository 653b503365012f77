package io.berth.product;

import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/** A network namespace for each machine, on a bridge that reaches nothing else. It needs root. */
final class Namespaces implements Lab.Network, AutoCloseable {
    private final String prefix = "berth-" + UUID.randomUUID().toString().substring(0, 8) + "-";
    private final Machine host;
    private final int count;

    Namespaces(Path directory, int count) {
        this.host = new Machine(directory);
        this.count = count;
        String hub = prefix + 0;
        StringBuilder script = new StringBuilder(
                "set -e; ip netns add HUB; ip -n HUB link add bridge0 up type bridge;".replace("HUB", hub));
        for (int number = 1; number <= count; number++) {
            script.append("""
ip netns add NODE
ip -n HUB link add portNUMBER up master bridge0 type veth peer name eth0 netns NODE
ip -n NODE address add ADDRESS/24 dev eth0
ip -n NODE link set eth0 up
ip -n NODE link set lo up
""".replace("HUB", hub)
                    .replace("NODE", prefix + number)
                    .replace("NUMBER", Integer.toString(number))
                    .replace("ADDRESS", address(number)));
        }
        host.shell(script.toString()).succeeds();
    }

    @Override
    public String address(int number) {
        return "10.77.0." + number;
    }

    @Override
    public List<String> wrapper(int number) {
        return List.of("ip", "netns", "exec", prefix + number);
    }

    /** Packets vanish, as when a cable is pulled. */
    void isolate(int number) {
        deafen(number);
        nft(
                number,
                "add chain inet cut out { type filter hook output priority 0; }; add rule inet cut out oifname eth0 drop");
    }

    /** It is still heard, but hears nothing. */
    void deafen(int number) {
        nft(
                number,
                "add table inet cut; add chain inet cut in { type filter hook input priority 0; }; add rule inet cut in iifname eth0 drop");
    }

    void heal(int number) {
        nft(number, "delete table inet cut");
    }

    @Override
    public void close() {
        host.shell("for n in $(seq 0 " + count + "); do ip netns delete " + prefix + "$n; done")
                .succeeds();
    }

    private void nft(int number, String commands) {
        host.shell(String.join(" ", wrapper(number)) + " nft '" + commands + "'")
                .succeeds();
    }
}
