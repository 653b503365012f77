package io.berth.bench.speed;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.berth.api.v1.ListNodesRequest;
import io.berth.api.v1.ListNodesResponse;
import io.berth.api.v1.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Nodes that join by {@code setup} and invites, each on a loopback address of its own. */
final class BerthCluster {
    private final Stage stage;
    private final String name;
    private final String[] settings;
    private final int gossipPort = Stage.freePort();
    private final List<BerthNode> nodes = new ArrayList<>();
    private final Map<String, String> invitesByRole = new HashMap<>();

    /** Starts the masters, which run no jobs. */
    BerthCluster(Stage stage, String name, int masters, String... settings) {
        this.stage = stage;
        this.name = name;
        this.settings = settings.clone();
        String seats = IntStream.range(0, masters)
                .mapToObj(number -> address(number) + ":" + gossipPort)
                .collect(Collectors.joining(","));
        setUp("--non-interactive", "--role", "master", "--master-addr", seats);
        for (int joined = 1; joined < masters; joined++) {
            join("master");
        }
        startTogether();
        Stage.await(
                "every master has joined",
                () -> nodes.get(0).command("nodes").run().lines().count() > masters);
    }

    /** Masters first. */
    List<BerthNode> nodes() {
        return List.copyOf(nodes);
    }

    /** It is not started. */
    @CanIgnoreReturnValue
    BerthNode join(String role) {
        String invite = invitesByRole.computeIfAbsent(
                role,
                any -> nodes.get(0).command("nodes", "invite", "--role", role).run());
        return setUp("--join", stage.write(name + "/invite", invite).toString());
    }

    @CanIgnoreReturnValue
    private BerthNode setUp(String... options) {
        int number = nodes.size();
        BerthNode node = new BerthNode(stage, name + "/n" + number, settings);
        node.command("setup", "--node-name", "n" + number, "--bind-addr", address(number))
                .with(
                        "--gossip-port",
                        Integer.toString(gossipPort),
                        "--bus-port",
                        "0",
                        "--grpc-port",
                        "0",
                        "--metrics-port",
                        "0")
                .with(options)
                .run();
        nodes.add(node);
        return node;
    }

    /** Each waits for the others. All are awaited even if one fails, or a late one would outlive the stage. */
    private void startTogether() {
        try {
            CompletableFuture.allOf(nodes.stream()
                            .map(node -> CompletableFuture.runAsync(node::start, task -> new Thread(task).start()))
                            .toArray(CompletableFuture<?>[]::new))
                    .join();
        } catch (CompletionException failure) {
            throw new BenchException("a master did not start", failure);
        }
    }

    private static String address(int number) {
        return "127.0.0." + (number + 2);
    }

    BerthNode leader() {
        Api api = nodes.get(0).connect();
        return api
                .call("ListNodes", ListNodesRequest.getDefaultInstance(), ListNodesResponse.parser())
                .getNodesList()
                .stream()
                .filter(Node::getLeader)
                .map(node -> nodes.get(Integer.parseInt(node.getName().substring(1))))
                .findAny()
                .orElseThrow(() -> new BenchException("the cluster has no leader"));
    }
}
