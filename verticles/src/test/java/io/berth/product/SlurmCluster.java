package io.berth.product;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A real Slurm of one node, on free loopback ports. Its Torque wrappers work too. */
final class SlurmCluster implements AutoCloseable {
    static final String NODE = "node1";

    record Job(String id, String name, String state, String user, int cpus) {}

    private final LoopbackServer server;

    /** The CPUs may be more than the machine has, and the GPUs are stand-ins. */
    SlurmCluster(int cpus, int gpus) throws IOException {
        List<String> ports = FreePorts.some(2);
        server = new LoopbackServer(
                Map.of(
                        "SLURM_UP",
                        Machine.CHECKOUT.resolve("scripts/slurm-up").toString(),
                        "SLURM_UP_CPUS",
                        Integer.toString(cpus),
                        "SLURM_UP_GPUS",
                        Integer.toString(gpus),
                        "SLURM_UP_PORT",
                        ports.get(0),
                        "SLURM_UP_NODE_PORT",
                        ports.get(1)),
                """
                trap '"$SLURM_UP" down .' EXIT
                "$SLURM_UP" up . >&2
                echo ready
                read -r
                """);
    }

    Path configuration() {
        return server.directory.resolve("slurm.conf");
    }

    /** A machine, with no configuration and no node yet, whose Slurm commands reach this cluster. */
    Machine loginNode(Path directory) {
        return new Machine(directory, wrapper());
    }

    /** Words that make the command after them reach this cluster. */
    List<String> wrapper() {
        return List.of("env", "SLURM_CONF=" + configuration());
    }

    /** Runs one of Slurm's commands to its successful end, and returns what it printed. */
    String run(String... command) {
        return server.run(Stream.concat(wrapper().stream(), Stream.of(command)).toList())
                .succeeds()
                .stdout()
                .strip();
    }

    /** Those that wait, run or are completing. */
    List<Job> jobs() {
        return run("squeue", "--noheader", "--format=%i|%j|%T|%u|%C")
                .lines()
                .map(line -> line.split("\\|", -1))
                .map(fields -> new Job(fields[0], fields[1], fields[2], fields[3], Integer.parseInt(fields[4])))
                .toList();
    }

    /** Has a job that is not Berth's hold these cores until it is cancelled, and returns its id once it runs. */
    String occupy(int cpus) {
        String id = run(
                "sbatch",
                "--parsable",
                "--job-name=outsider",
                "--output=/dev/null",
                "--cpus-per-task=" + cpus,
                "--wrap=exec sleep 3600");
        Machine.eventually(() -> jobs().stream()
                .anyMatch(job -> job.id().equals(id) && job.state().equals("RUNNING")));
        return id;
    }

    void cancelAll() {
        run("scancel", "--partition=main");
        Machine.eventually(() -> jobs().isEmpty());
    }

    @Override
    public void close() throws IOException {
        server.close();
    }
}
