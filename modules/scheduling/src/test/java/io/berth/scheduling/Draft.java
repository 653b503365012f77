package io.berth.scheduling;

import com.google.protobuf.ByteString;
import io.berth.api.Units;
import io.berth.api.bus.SubmitJob;
import io.berth.api.records.ArraySpec;
import io.berth.api.records.JobRecord;
import io.berth.api.records.JobSpec;
import io.berth.api.records.Resources;
import java.time.Duration;
import java.util.List;

/** A submission, with a method for each job option. It is ada's and needs nothing until told otherwise. */
final class Draft {
    private final SubmitJob.Builder command = SubmitJob.newBuilder();

    private Draft() {
        record().setOwner("ada").setUser("ada").setPriority(10);
        spec().addArgv(ByteString.copyFromUtf8("true")).setTaskCount(1);
    }

    static Draft job(double gpus, double cpus, int memoryMb) {
        Draft draft = new Draft();
        draft.needs()
                .setGpuCount((int) Math.ceil(gpus))
                .setGpuShareMillionths((int) (Math.min(1, gpus) * Units.WHOLE_GPU))
                .setCpuMillis((int) (cpus * Units.WHOLE_CPU))
                .setMemoryMb(memoryMb);
        return draft;
    }

    static Draft gpus(double gpus) {
        return job(gpus, 0, 0);
    }

    static Draft gpuMemory(int gibibytes) {
        Draft draft = new Draft();
        draft.needs().setGpuCount(1).setGpuMemoryMb(gibibytes * 1024);
        return draft;
    }

    static Draft gpuSlot() {
        Draft draft = new Draft();
        draft.needs().setGpuCount(1).setGpuSlot(true);
        return draft;
    }

    Draft model(String part) {
        needs().setGpuModel(part);
        return this;
    }

    Draft vendor(String vendor) {
        needs().setGpuVendor(vendor);
        return require("ad.gpu_vendor == '" + vendor + "'");
    }

    Draft preferGpus(Integer... indices) {
        needs().addAllPreferredGpus(List.of(indices));
        return this;
    }

    Draft forceGpus(Integer... indices) {
        needs().addAllForcedGpus(List.of(indices));
        return this;
    }

    Draft exclusive() {
        needs().setExclusive(true);
        return this;
    }

    Draft only(FakeWorker worker) {
        needs().setNodeId(worker.offer.getId());
        return this;
    }

    Draft require(String expression) {
        spec().setRequirement(expression);
        return this;
    }

    Draft prefer(String expression) {
        spec().setPreference(expression);
        return this;
    }

    Draft by(String user) {
        record().setOwner(user).setUser(user);
        return this;
    }

    Draft byAdmin() {
        command.setByAdmin(true);
        record().setByAdmin(true);
        return this;
    }

    Draft key(String submissionKey) {
        record().setSubmissionKey(submissionKey);
        return this;
    }

    Draft priority(int priority) {
        record().setPriority(priority);
        return this;
    }

    Draft walltime(Duration walltime) {
        record().setWalltimeMs(walltime.toMillis());
        return this;
    }

    Draft signal(Duration before) {
        spec().setWarningSignal("USR1").setWarningMs(before.toMillis());
        return this;
    }

    Draft retries(int retries) {
        spec().setRetries(retries);
        return this;
    }

    Draft held() {
        record().setHeld(true);
        return this;
    }

    Draft delay(Duration delay) {
        spec().setDelayMs(delay.toMillis());
        return this;
    }

    Draft after(Long... parents) {
        spec().addAllAfter(List.of(parents));
        return this;
    }

    Draft afterAny(Long... parents) {
        spec().addAllAfterAny(List.of(parents));
        return this;
    }

    Draft array(int tasks) {
        return array(0, tasks - 1, 1);
    }

    Draft array(int first, int last, int step) {
        spec().setTaskCount((last - first) / step + 1)
                .setArray(ArraySpec.newBuilder().setFirst(first).setStep(step));
        return this;
    }

    Draft arrayOf(Integer... indices) {
        spec().setTaskCount(indices.length).setArray(ArraySpec.newBuilder().addAllIndices(List.of(indices)));
        return this;
    }

    Draft atOnce(int tasks) {
        spec().getArrayBuilder().setMaxRunning(tasks);
        return this;
    }

    Draft shell(String line) {
        spec().setShell(true).setArgv(0, ByteString.copyFromUtf8(line));
        return this;
    }

    Draft from(String... lines) {
        command.getDraftBuilder().setCommandLines(ByteString.copyFromUtf8(String.join("\n", lines) + "\n"));
        spec().setListedCommands(true);
        return shell(lines[0]).array(lines.length);
    }

    Draft in(String callerDirectory) {
        spec().setCallerDirectory(ByteString.copyFromUtf8(callerDirectory));
        return this;
    }

    Draft gang(int nodes) {
        spec().setGang(true).setTaskCount(nodes);
        return this;
    }

    Draft environment(String variable) {
        ByteString digest = ByteString.copyFromUtf8("digest of " + variable);
        command.getDraftBuilder()
                .getEnvironmentBuilder()
                .setDigest(digest)
                .addVariables(ByteString.copyFromUtf8(variable));
        spec().setEnvironmentDigest(digest);
        return this;
    }

    Draft every(String name, Duration period) {
        spec().setName(name);
        command.setEveryMs(period.toMillis());
        return this;
    }

    Draft cron(String name, String line, String zone) {
        spec().setName(name);
        command.setCron(line).setTimeZone(zone);
        return this;
    }

    SubmitJob command() {
        return command.build();
    }

    private JobRecord.Builder record() {
        return command.getDraftBuilder().getJobBuilder();
    }

    private JobSpec.Builder spec() {
        return record().getSpecBuilder();
    }

    private Resources.Builder needs() {
        return spec().getResourcesBuilder();
    }
}
