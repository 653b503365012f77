package io.berth.product;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import com.google.common.collect.ImmutableList;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Several machines that join by {@code setup} and invites, as people's do. Closing it ends them all. */
final class Lab implements AutoCloseable {
    /** Where each machine is. They are numbered from 1. */
    interface Network {
        String address(int number);

        List<String> wrapper(int number);
    }

    /** Linux answers on all of 127.0.0.0/8. */
    static final Network LOOPBACK = new Network() {
        @Override
        public String address(int number) {
            return "127.0.0." + (number + 1);
        }

        @Override
        public List<String> wrapper(int number) {
            return List.of();
        }
    };

    final Path directory;
    private final Network network;
    private final String settings;
    private final int gossipPort = FreePorts.one();
    private final Map<Integer, Machine> machines = new TreeMap<>();

    Lab(Path directory, Network network, String... settings) {
        this.directory = directory;
        this.network = network;
        this.settings = String.join("\n", settings) + "\n";
    }

    static String name(int number) {
        return "n" + number;
    }

    Machine machine(int number) {
        return machines.computeIfAbsent(number, any -> {
            Machine machine = new Machine(directory.resolve(name(number)), network.wrapper(number));
            machine.write("home/config.yaml", settings);
            return machine;
        });
    }

    String seats(int... numbers) {
        return IntStream.of(numbers)
                .mapToObj(number -> network.address(number) + ":" + gossipPort)
                .collect(joining(","));
    }

    /** Sets machine 1 up as the first of these masters. */
    Machine found(String role, int... masters) {
        setup(1, "--non-interactive", "--role", role, "--master-addr", seats(masters))
                .succeeds();
        return machine(1);
    }

    Machine join(int number, String invite) {
        setup(number, "--join", machine(number).write("invite", invite).toString())
                .succeeds();
        return machine(number);
    }

    String invite(int master, String role) {
        return machine(master)
                .berth("nodes", "invite", "--role", role)
                .succeeds()
                .stdout();
    }

    Run setup(int number, String... options) {
        String fixed = "setup --bus-port 0 --grpc-port 0 --metrics-port 0 --gossip-port " + gossipPort + " --bind-addr "
                + network.address(number) + " --node-name " + name(number);
        return machine(number)
                .berth(Stream.concat(Stream.of(fixed.split(" ", -1)), Stream.of(options))
                        .toArray(String[]::new));
    }

    /** All at once, and so in no set order. */
    void start(int... numbers) {
        IntStream.of(numbers)
                .mapToObj(number -> machine(number).berth("start", "--detach"))
                .toList()
                .forEach(Run::succeeds);
    }

    /** By name, as that machine sees them; empty while it has no leader. */
    Map<String, JsonObject> nodes(int asked) {
        Run run = machine(asked).berth("nodes", "--json");
        return run.exitCode() != 0
                ? Map.of()
                : Machine.objects(new JsonArray(run.stdout())).stream()
                        .collect(toMap(node -> node.getString("name"), node -> node));
    }

    /** Returns the leader's number. */
    int awaitReady(int asked, int... numbers) {
        AtomicReference<Map<String, JsonObject>> seen = new AtomicReference<>();
        Machine.eventually(() -> {
            seen.set(nodes(asked));
            return seen.get().values().stream().anyMatch(node -> node.getBoolean("leader"))
                    && IntStream.of(numbers)
                            .mapToObj(number -> seen.get().get(name(number)))
                            .allMatch(node -> node != null
                                    && node.getString("state").equals("READY")
                                    && node.getString("reason").isEmpty());
        });
        return machines.keySet().stream()
                .filter(number -> seen.get().containsKey(name(number))
                        && seen.get().get(name(number)).getBoolean("leader"))
                .findFirst()
                .orElseThrow();
    }

    @Override
    public void close() {
        // Workers first, since a job's end is recorded only while there is a leader.
        ImmutableList.copyOf(machines.values()).reverse().forEach(Machine::close);
    }
}
