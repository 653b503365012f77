package io.berth.bench.speed;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.berth.config.Endpoint;
import io.berth.config.Home;
import io.berth.config.NodeLock;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;

/** A node on loopback, run through scripts/berth with its defaults: synced commits, logs and authentication are on. */
final class BerthNode {
    private final Stage stage;
    private final Home home;
    private final Program berth;

    /** Only writes its settings. */
    BerthNode(Stage stage, String name, String... settings) {
        this.stage = stage;
        this.home = Home.at(stage.directory().resolve(name));
        stage.write(name + "/config.yaml", String.join("\n", settings) + "\n");
        this.berth = stage.program(Stage.CHECKOUT.resolve("scripts/berth").toString())
                .where("BERTH_HOME", home.directory().toString());
        stage.onClose(this::stop);
    }

    /** A cluster of one, on free ports, with no limit on its queue. */
    static BerthNode alone(Stage stage, String name, String... settings) {
        return new BerthNode(
                stage,
                name,
                "ports: {gossip: 0, bus: 0, grpc: 0, metrics: 0}",
                "max_queue_size: 0",
                String.join("\n", settings));
    }

    /** Returns when it is ready. */
    @CanIgnoreReturnValue
    BerthNode start() {
        command("start", "--detach").run();
        return this;
    }

    void stop() {
        if (NodeLock.isHeld(home)) {
            command("stop", "--now", "--kill").run();
        }
    }

    Program command(String... words) {
        return berth.with(words);
    }

    /** In the script, $0 is the launcher and $1 the argument. */
    Program inShell(String script, String argument) {
        return new Program(
                berth.directory(), List.of("bash", "-c", script, berth.words().get(0), argument), berth.variables());
    }

    Home home() {
        return home;
    }

    Endpoint endpoint() {
        return Endpoint.read(home)
                .orElseThrow(() -> new BenchException("the node in " + home.directory() + " is not running"));
    }

    /** A new connection, as the node's owner. */
    Api connect() {
        try {
            Api api = new Api(
                    endpoint().localApi(), Files.readString(home.tokenFile()).strip());
            stage.onClose(api::close);
            return api;
        } catch (IOException e) {
            throw new BenchException("cannot read the node's token", e);
        }
    }
}
