package io.berth.bench.speed;

import io.berth.api.v1.SubmitRequest;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;

/** Whole commands through scripts/berth, against a Java program that prints one line. */
final class Commands implements Benchmark {
    private static final int RUNS_A_TURN = 7;
    private static final int WARM_UP_JOBS = 2000;
    private static final String HELLO = "Java's hello world";
    private static final Results.Goal GOAL = Results.Goal.atMost(5);

    @Override
    public String name() {
        return "commands";
    }

    @Override
    public void run(Stage stage, Results results) {
        BerthNode node = BerthNode.alone(stage, "node", "tls: {enabled: true}").start();
        Api api = node.connect();
        api.awaitSuccess(
                api.submitMany(SubmitRequest.newBuilder().addArgv("/bin/true").build(), stage.scaled(WARM_UP_JOBS)));

        Map<String, Program> local = new LinkedHashMap<>();
        local.put("berth jobs", node.command("jobs"));
        local.put("berth jobs, with options", node.command("jobs", "--state", "queued,running,completed"));
        local.put(
                "berth submit, with options",
                node.command("submit", "--name", "bench", "--walltime", "1h", "/bin/true"));
        Map<String, Program> all = new LinkedHashMap<>(local);
        all.put("berth jobs, over TLS", laptop(stage, node).command("jobs"));

        Rounds rounds = new Rounds(stage);
        rounds.add(HELLO, helloWorld(stage).timed(stage.scaled(RUNS_A_TURN)));
        all.forEach((name, command) -> rounds.add(name, command.timed(stage.scaled(RUNS_A_TURN))));
        rounds.run();

        rounds.names().forEach(name -> results.add("Whole process: " + name, rounds.median(name), "ms"));
        local.keySet()
                .forEach(name -> results.add(
                        name + " against hello world", rounds.median(name) / rounds.median(HELLO), "times", GOAL));
    }

    private static Program helloWorld(Stage stage) {
        Path source = stage.write("Hello.java", """
                class Hello {
                    public static void main(String[] arguments) {
                        System.out.println("Hello, world");
                    }
                }
                """);
        Path tools = Path.of(System.getProperty("java.home"), "bin");
        stage.program(tools.resolve("javac").toString(), source.toString()).run();
        return stage.program(tools.resolve("java").toString(), "-cp", ".", "Hello");
    }

    /** A home with no node of its own, logged in to that one. */
    private static BerthNode laptop(Stage stage, BerthNode node) {
        BerthNode laptop = new BerthNode(stage, "laptop");
        laptop.command("login", node.endpoint().host() + ":" + node.endpoint().grpcPort())
                .where("BERTH_TOKEN", node.command("token", "create", "ada").run())
                .run();
        return laptop;
    }
}
