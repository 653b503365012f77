package io.berth.bench;

import static java.util.concurrent.TimeUnit.HOURS;

import com.google.protobuf.ByteString;
import io.berth.api.Units;
import io.berth.api.bus.Launch;
import io.berth.api.records.ArraySpec;
import io.berth.api.records.Environment;
import io.berth.api.records.GpuDevice;
import io.berth.api.records.JobDraft;
import io.berth.api.records.JobRecord;
import io.berth.api.records.JobSpec;
import io.berth.api.records.NodeRecord;
import io.berth.api.records.Resources;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The nodes and jobs of an imagined site, the same for the same seed. Each user has a repertoire of recipes and favours
 * a few, so a longer queue also holds more shapes.
 */
final class LargeSite {
    private static final int USERS = 100;
    private static final int RECIPES_A_USER = 40;
    private static final int GPUS_A_NODE = 8;
    private static final int NODES_A_RACK = 10;
    private static final int GIB = 1024;

    /** With a switch every two cards are linked alike; otherwise only neighbours are linked well. */
    private record Server(String model, int gpuMemoryGib, int cpus, int memoryGib, boolean switched) {}

    private static final Server A100 = new Server("A100", 80, 96, 1024, true);
    private static final Server H100 = new Server("H100", 80, 112, 2048, true);
    private static final Server L40S = new Server("L40S", 48, 64, 512, false);

    // A value is as likely as it is frequent in its list.
    private static final List<Server> SERVERS = List.of(A100, A100, H100, H100, L40S);
    private static final List<Double> GPUS = List.of(0.0, 0.25, 0.5, 1.0, 1.0, 1.0, 1.0, 1.0, 2.0, 2.0, 4.0, 8.0);
    private static final List<Integer> CPUS_A_GPU = List.of(4, 8, 8, 12);
    private static final List<Integer> GIB_A_GPU = List.of(16, 32, 64, 120);
    private static final List<Integer> WALLTIME_HOURS = List.of(0, 1, 1, 2, 4, 4, 8, 12, 24, 48);
    private static final List<Integer> PRIORITIES = List.of(10, 10, 10, 10, 10, 10, 10, 10, 5, 20);
    private static final List<String> REQUIREMENTS = List.of(
            "",
            "",
            "",
            "",
            "",
            "'H100' in ad.gpu_models",
            "'A100' in ad.gpu_models",
            "ad.gpu_memory_mb[0] >= 80000",
            "ad.labels.zone == 'zone0'",
            "ad.labels.zone != 'zone3' && ad.cpu_cores >= 96");

    private static final String UNMET_REQUIREMENT = "ad.labels.zone == 'unbuilt'";
    private static final Environment ENVIRONMENT = Environment.newBuilder()
            .setDigest(ByteString.copyFrom(new byte[32]))
            .addVariables(ByteString.copyFromUtf8("PATH=/usr/bin"))
            .build();

    private final Random random;
    private final List<List<JobRecord>> repertoires = new ArrayList<>();
    private long commands;

    LargeSite(long seed) {
        random = new Random(seed);
        for (int user = 0; user < USERS; user++) {
            String name = "user" + user;
            repertoires.add(
                    Stream.generate(() -> recipe(name)).limit(RECIPES_A_USER).toList());
        }
    }

    static List<NodeRecord> nodes(int count) {
        return IntStream.range(0, count).mapToObj(LargeSite::node).toList();
    }

    /** A job of one task, or now and then a gang. */
    JobDraft separateJob() {
        JobRecord.Builder job = nextRecipe();
        if (job.getSpec().getResources().getGpuCount() == GPUS_A_NODE && random.nextInt(10) == 0) {
            job.getSpecBuilder().setGang(true).setTaskCount(2 + random.nextInt(3));
        }
        return draft(job);
    }

    /** Of 10 to 1,000 tasks, with each order of magnitude as likely. */
    JobDraft array() {
        JobRecord.Builder job = nextRecipe();
        job.getSpecBuilder()
                .setTaskCount((int) Math.pow(10, 1 + 2 * random.nextDouble()))
                .setArray(ArraySpec.newBuilder().setStep(1));
        return draft(job);
    }

    /** The same job, but that no node meets its requirement. */
    static JobDraft unplaceable(JobDraft draft) {
        JobDraft.Builder changed = draft.toBuilder();
        JobSpec.Builder spec = changed.getJobBuilder().getSpecBuilder();
        spec.setRequirement(
                (spec.getRequirement().isEmpty() ? "" : spec.getRequirement() + " && ") + UNMET_REQUIREMENT);
        return changed.build();
    }

    /** Any part of the walltime, or of eight hours for a job that has none. */
    long runMs(Launch launch) {
        return 1 + random.nextLong(launch.getWalltimeMs() == 0 ? HOURS.toMillis(8) : launch.getWalltimeMs());
    }

    private static NodeRecord node(int number) {
        int rack = number / NODES_A_RACK;
        Server server = SERVERS.get(rack % SERVERS.size());
        NodeRecord.Builder node = new NodeHardware(
                        server.cpus() * Units.WHOLE_CPU, server.memoryGib() * GIB, GPUS_A_NODE, server.model())
                .offer(SimulatedCluster.nodeName(number)).toBuilder();
        node.getAdBuilder().putLabels("zone", "zone" + rack % 4).putLabels("rack", "rack" + rack);
        for (GpuDevice.Builder gpu : node.getGpusBuilderList()) {
            gpu.setVendor("nvidia").setMemoryMb(server.gpuMemoryGib() * GIB);
            node.getAdBuilder().addGpuMemoryMb(gpu.getMemoryMb());
            for (GpuDevice.Builder other : node.getGpusBuilderList()) {
                if (other != gpu) {
                    boolean near = server.switched() || other.getIndex() / 2 == gpu.getIndex() / 2;
                    gpu.putLinks(other.getId(), near ? 12 : 1);
                }
            }
        }
        return node.build();
    }

    private JobRecord recipe(String user) {
        double gpus = pick(GPUS);
        double size = gpus == 0 ? 1 : gpus;
        Resources.Builder needs = Resources.newBuilder()
                .setGpuCount((int) Math.ceil(gpus))
                .setGpuShareMillionths((int) (Math.min(1, gpus) * Units.WHOLE_GPU))
                .setCpuMillis((int) (size * pick(CPUS_A_GPU) * Units.WHOLE_CPU))
                .setMemoryMb((int) (size * pick(GIB_A_GPU) * GIB));
        return JobRecord.newBuilder()
                .setOwner(user)
                .setUser(user)
                .setPriority(pick(PRIORITIES))
                .setWalltimeMs(HOURS.toMillis(pick(WALLTIME_HOURS)))
                .setSpec(JobSpec.newBuilder()
                        .setTaskCount(1)
                        .setResources(needs)
                        .setRequirement(pick(REQUIREMENTS))
                        .setCallerDirectory(ByteString.copyFromUtf8("/home/" + user + "/experiments"))
                        .setCallerOs("linux")
                        .setEnvironmentDigest(ENVIRONMENT.getDigest()))
                .build();
    }

    /** The n-th recipe of a user is used about 1/n as often as the first. */
    private JobRecord.Builder nextRecipe() {
        int place = (int) Math.pow(RECIPES_A_USER + 1, random.nextDouble()) - 1;
        return pick(repertoires).get(place).toBuilder();
    }

    private JobDraft draft(JobRecord.Builder job) {
        job.setSubmissionKey(new UUID(0, ++commands).toString());
        Stream.of("python", "train.py", "--seed=" + commands)
                .map(ByteString::copyFromUtf8)
                .forEach(job.getSpecBuilder()::addArgv);
        return JobDraft.newBuilder().setJob(job).setEnvironment(ENVIRONMENT).build();
    }

    private <T> T pick(List<T> values) {
        return values.get(random.nextInt(values.size()));
    }
}
