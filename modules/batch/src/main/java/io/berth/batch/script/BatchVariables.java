package io.berth.batch.script;

import com.google.protobuf.ByteString;
import io.berth.api.TaskIndices;
import io.berth.api.Units;
import io.berth.api.bus.Launch;
import io.berth.api.records.JobSpec;
import io.berth.api.records.NodeRecord;
import io.berth.api.v1.ScriptSettings;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The variables by which Slurm and PBS describe a job to its script. Values are ISO 8859-1 text, which maps every byte to itself. Pure. */
public final class BatchVariables {
    /** Those that say where a cluster is, or what a site offers, are not among them. */
    private static final Pattern OF_A_JOB = Pattern.compile(
            "SLURMD?_(?!CONF|JWT|CLUSTERS|TIME_FORMAT|TMPDIR|ROOT|HOME|DIR).*|PBS_(O_|JOB|NODE|ARRAY|NUM_|NP|ENVIRONMENT|QUEUE|TASKNUM|VNODENUM|GPUFILE|WALLTIME|MOMPORT).*");

    private static final int MILLION = 1_000_000;

    private final Launch launch;
    private final JobSpec job;
    private final NodeRecord node;
    private final List<String> hosts;
    private final TaskLayout layout;
    private final Map<String, String> variables = new LinkedHashMap<>();

    public BatchVariables(Launch launch, NodeRecord node) {
        this.launch = launch;
        this.job = launch.getSpec();
        this.node = node;
        this.hosts = launch.hasRendezvous()
                ? launch.getRendezvous().getHostsList()
                : List.of(node.getAddress().isEmpty() ? node.getName() : node.getAddress());
        this.layout = new TaskLayout(
                Math.max(hosts.size(), job.getScript().getSettings().getTasks()), hosts.size());
    }

    /**
     * Whether the variable describes a batch job, and so must not pass from a submitter or a pilot to another job. PyTorch
     * Lightning, for one, takes SLURM_NTASKS as proof that its other ranks have been started.
     */
    public static boolean describesJob(String name) {
        return (name.startsWith("SLURM") || name.startsWith("PBS_"))
                && OF_A_JOB.matcher(name).matches();
    }

    /** Scripts count on each task of an array having a number of its own, so its index is written after the job's id. */
    static String slurmJobId(Launch launch) {
        JobSpec job = launch.getSpec();
        String id = Long.toString(launch.getId().getJob());
        return job.hasArray()
                ? id + HostList.padded(Integer.toString(launch.getId().getIndex()), lastIndex(job) < MILLION ? 6 : 9)
                : id;
    }

    public Map<String, String> slurm(String submitDirectory) {
        variables.clear();
        put(slurmJobId(launch), "SLURM_JOB_ID", "SLURM_JOBID");
        put(bytesOf(job.getName()), "SLURM_JOB_NAME");
        put(bytesOf(launch.getOwner()), "SLURM_JOB_USER");
        put("berth", "SLURM_CLUSTER_NAME", "SLURM_JOB_PARTITION");
        put(submitDirectory, "SLURM_SUBMIT_DIR");
        put(String.join(",", hosts), "SLURM_JOB_NODELIST", "SLURM_NODELIST");
        put(hosts.size(), "SLURM_JOB_NUM_NODES", "SLURM_NNODES");
        put(hosts.get(rank()), "SLURMD_NODENAME");
        put(rank(), "SLURM_NODEID");
        put(0, "SLURM_PROCID", "SLURM_LOCALID", "SLURM_GTIDS");
        if (launch.getId().getNumber() > 1) {
            put(launch.getId().getNumber() - 1, "SLURM_RESTART_COUNT");
        }
        putSlurmSize();
        if (job.hasArray()) {
            put(launch.getId().getJob(), "SLURM_ARRAY_JOB_ID");
            put(launch.getId().getIndex(), "SLURM_ARRAY_TASK_ID");
            put(job.getTaskCount(), "SLURM_ARRAY_TASK_COUNT");
            put(TaskIndices.indexAt(job, 0), "SLURM_ARRAY_TASK_MIN");
            put(lastIndex(job), "SLURM_ARRAY_TASK_MAX");
            put(Math.max(1, job.getArray().getStep()), "SLURM_ARRAY_TASK_STEP");
        }
        return new LinkedHashMap<>(variables);
    }

    private void putSlurmSize() {
        ScriptSettings settings = job.getScript().getSettings();
        put(layout.describe(), "SLURM_TASKS_PER_NODE");
        // Slurm, too, sets these only for a script that speaks of tasks.
        if (settings.getTasks() > 0) {
            put(layout.tasks(), "SLURM_NTASKS", "SLURM_NPROCS");
            put(layout.tasksOn(0), "SLURM_NTASKS_PER_NODE");
        }
        put(Math.max(1, wholeCpus(job.getResources().getCpuMillis()) / layout.tasksOn(0)), "SLURM_CPUS_PER_TASK");
        put(cpus(), "SLURM_CPUS_ON_NODE");
        put(TaskLayout.repeated(cpus(), hosts.size()), "SLURM_JOB_CPUS_PER_NODE");
        if (job.getResources().getMemoryMb() > 0) {
            put(job.getResources().getMemoryMb(), "SLURM_MEM_PER_NODE");
            put(job.getResources().getMemoryMb() / wholeCpus(job.getResources().getCpuMillis()), "SLURM_MEM_PER_CPU");
        }
        int gpus = launch.getGrant().getGpusCount();
        if (gpus > 0) {
            put(gpus, "SLURM_GPUS_ON_NODE", "SLURM_GPUS_PER_NODE");
            put(gpus * hosts.size(), "SLURM_GPUS");
            put(
                    launch.getGrant().getGpusList().stream()
                            .map(share -> Integer.toString(share.getIndex()))
                            .collect(Collectors.joining(",")),
                    "SLURM_JOB_GPUS");
        }
        if (gpus > 0 && settings.getGpusPerTask() > 0) {
            put(settings.getGpusPerTask(), "SLURM_GPUS_PER_TASK");
        }
    }

    public Map<String, String> pbs(String submitDirectory, String nodeFile, String gpuFile) {
        variables.clear();
        put(launch.getId().getJob() + (job.hasArray() ? "[" + launch.getId().getIndex() + "]" : ""), "PBS_JOBID");
        put(bytesOf(job.getName()), "PBS_JOBNAME");
        put("PBS_BATCH", "PBS_ENVIRONMENT");
        put("berth", "PBS_QUEUE", "PBS_O_QUEUE");
        put(submitDirectory, "PBS_O_WORKDIR");
        put(nodeFile, "PBS_NODEFILE");
        put(gpuFile, "PBS_GPUFILE");
        put(0, "PBS_NODENUM", "PBS_VNODENUM");
        put(1, "PBS_TASKNUM");
        put(hosts.size(), "PBS_NUM_NODES");
        put(cpus(), "NCPUS", "PBS_NUM_PPN");
        put(cpus() * hosts.size(), "PBS_NP");
        if (launch.getWalltimeMs() > 0) {
            put(launch.getWalltimeMs() / 1000, "PBS_WALLTIME");
        }
        if (job.hasArray()) {
            put(launch.getId().getIndex(), "PBS_ARRAY_INDEX", "PBS_ARRAYID");
            put(launch.getId().getJob() + "[]", "PBS_ARRAY_ID");
        }
        for (ByteString variable : launch.getEnvironment().getVariablesList()) {
            String[] pair = variable.toString(StandardCharsets.ISO_8859_1).split("=", 2);
            if (pair.length == 2 && pair[0].matches("HOME|LANG|LOGNAME|PATH|MAIL|SHELL|TZ")) {
                put(pair[1], "PBS_O_" + pair[0]);
            }
        }
        return new LinkedHashMap<>(variables);
    }

    /** A line for each process that the script means to start. */
    public String nodeFile() {
        return IntStream.range(0, hosts.size())
                .mapToObj(at -> (hosts.get(at) + "\n").repeat(layout.tasksOn(at)))
                .collect(Collectors.joining());
    }

    /** Torque's, with this node's cards only. */
    public String gpuFile() {
        return launch.getGrant().getGpusList().stream()
                .map(share -> hosts.get(rank()) + "-gpu" + share.getIndex() + "\n")
                .collect(Collectors.joining());
    }

    private int rank() {
        return launch.hasRendezvous() ? launch.getId().getIndex() : 0;
    }

    private int cpus() {
        return wholeCpus(
                job.getResources().getExclusive()
                        ? node.getCpuMillis()
                        : job.getResources().getCpuMillis());
    }

    private static int wholeCpus(int millis) {
        return Math.max(1, (int) Math.ceil(Units.cpus(millis)));
    }

    private static int lastIndex(JobSpec job) {
        return TaskIndices.indexAt(job, job.getTaskCount() - 1);
    }

    private static String bytesOf(String text) {
        return ByteString.copyFromUtf8(text).toString(StandardCharsets.ISO_8859_1);
    }

    private void put(Object value, String... names) {
        for (String name : names) {
            variables.put(name, value.toString());
        }
    }
}
