package io.berth.verticles.worker;

import com.google.protobuf.ByteString;
import io.berth.api.Ids;
import io.berth.api.Scripts;
import io.berth.api.bus.Launch;
import io.berth.api.records.JobSpec;
import io.berth.api.records.NodeRecord;
import io.berth.api.records.ScriptSpec;
import io.berth.api.v1.ScriptSettings;
import io.berth.batch.script.BatchVariables;
import io.berth.batch.script.OutputPatterns;
import io.berth.batch.script.ScriptText;
import io.berth.batch.script.step.Meeting;
import io.berth.batch.script.step.StepPrograms;
import io.berth.runner.logs.AttemptFiles;
import io.berth.runner.wire.AttemptFile;
import io.berth.runner.wire.Output;
import io.berth.runner.wire.ProcessSpec;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/** What a job script adds to an attempt: its copy on this node, its interpreter, its outputs, and its batch system's commands and variables. Pure. */
final class ScriptProcess {
    private static final String FOLDER_VARIABLE = "BERTH_SCRIPT_DIR";
    private static final String NODE_FILE = "nodes";
    private static final String GPU_FILE = "gpus";

    private final Launch launch;
    private final NodeRecord node;
    private final ScriptSpec script;
    private final ScriptSettings settings;

    ScriptProcess(Launch launch, NodeRecord node) {
        this.launch = launch;
        this.node = node;
        this.script = launch.getSpec().getScript();
        this.settings = script.getSettings();
    }

    /** Removes what tells of the script or batch job that the submitter, or this node, was itself running in. */
    static void forgetEnclosingJob(Map<String, String> variables) {
        variables.keySet().removeIf(BatchVariables::describesJob);
        String folder = variables.remove(FOLDER_VARIABLE);
        if (folder != null) {
            variables.computeIfPresent("PATH", (name, path) -> path.replace(folder + "/bin:", ""));
            StepPrograms.SLURM_COMMANDS.forEach(command -> variables.remove(functionVariable(command)));
        }
    }

    void addVariables(Map<String, String> variables) {
        JobSpec job = launch.getSpec();
        variables.put(FOLDER_VARIABLE, AttemptFiles.FOLDER);
        // Scripts change to it first of all, so on a node that lacks it, it is the fresh directory.
        String submitDirectory =
                job.getCwd().isEmpty() || job.getCallerDirectory().isEmpty()
                        ? AttemptFiles.DIRECTORY
                        : job.getCallerDirectory().toString(StandardCharsets.ISO_8859_1);
        if (settings.getDialect() == ScriptSettings.Dialect.SLURM) {
            variables.putAll(new BatchVariables(launch, node).slurm(submitDirectory));
            if (ScriptText.of(script.getText()).readsLoginProfile()) {
                // The profile may replace PATH, but leaves functions alone.
                StepPrograms.SLURM_COMMANDS.forEach(command -> variables.put(
                        functionVariable(command), "() { \"$" + FOLDER_VARIABLE + "/bin/" + command + "\" \"$@\"; }"));
            }
        } else if (settings.getDialect() == ScriptSettings.Dialect.PBS) {
            variables.putAll(
                    new BatchVariables(launch, node).pbs(submitDirectory, inFolder(NODE_FILE), inFolder(GPU_FILE)));
        }
    }

    void addTo(ProcessSpec.Builder process) {
        List<ByteString> arguments = List.copyOf(process.getArgvList().subList(1, process.getArgvCount()));
        process.clearArgv();
        if (settings.getDialect() == ScriptSettings.Dialect.SLURM) {
            StepPrograms.SLURM_COMMANDS.forEach(command -> addFile(process, "bin/" + command, StepPrograms.text()));
        } else if (settings.getDialect() == ScriptSettings.Dialect.PBS) {
            BatchVariables batch = new BatchVariables(launch, node);
            addFile(process, NODE_FILE, ByteString.copyFromUtf8(batch.nodeFile()));
            addFile(process, GPU_FILE, ByteString.copyFromUtf8(batch.gpuFile()));
        }
        if (launch.hasRendezvous() && Scripts.runsOnce(settings.getDialect())) {
            addMeeting(process);
            if (launch.getId().getIndex() > 0) {
                // A warning reaches this node's tasks through srun.
                process.clearOutput().clearWarningSignal().clearWarningMs();
                return;
            }
        }
        addScript(process);
        process.addAllArgv(arguments);
        addOutputs(process);
    }

    private void addMeeting(ProcessSpec.Builder process) {
        int rank = launch.getId().getIndex();
        String secret = HexFormat.of().formatHex(script.getSecret().toByteArray()) + "/"
                + Ids.format(launch.getId().toBuilder().setIndex(0).build());
        Meeting meeting = new Meeting(
                rank,
                launch.getRendezvous().getHostsList(),
                launch.getRendezvous().getPort(),
                secret);
        String program = "rank/" + (rank == 0 ? StepPrograms.LEAD : StepPrograms.FOLLOW);
        addFile(process, Meeting.FILE, ByteString.copyFrom(meeting.encode()));
        addFile(process, program, StepPrograms.text());
        addWords(process, List.of("bash", inFolder(program)));
    }

    /** The interpreter is named, so that the folder need not allow programs to be executed. */
    private void addScript(ProcessSpec.Builder process) {
        ScriptText text = ScriptText.of(script.getText());
        String name =
                Scripts.baseName(launch.getSpec().getArgv(0).toStringUtf8()).replaceAll("[^\\w.-]|^\\.", "_");
        String path = "script/" + (name.isEmpty() ? "script" : name.substring(Math.max(0, name.length() - 100)));
        // Gorque gives each block to bash, whatever its first line says.
        List<String> interpreter =
                settings.getDialect() == ScriptSettings.Dialect.GORQUE ? List.of() : text.interpreter();
        if (interpreter.isEmpty()
                && settings.getShell().isEmpty()
                && node.getAd().getOs().equals("windows")) {
            // cmd.exe goes by the ending, knows no comments with #, and loses its place among bare line feeds.
            String batchFile = path.matches("(?i).*\\.(cmd|bat)") ? path : path + ".cmd";
            String lines = text.bytes()
                    .toString(StandardCharsets.ISO_8859_1)
                    .replaceAll("(?md)^[ \\t]*#.*", "")
                    .replace("\n", "\r\n");
            addFile(process, batchFile, ByteString.copyFrom(lines, StandardCharsets.ISO_8859_1));
            addWords(process, List.of(inFolder(batchFile)));
            return;
        }
        addFile(process, path, text.bytes());
        addWords(
                process,
                interpreter.isEmpty()
                        ? List.of(settings.getShell().isEmpty() ? "bash" : settings.getShell())
                        : interpreter);
        addWords(process, List.of(inFolder(path)));
    }

    private void addOutputs(ProcessSpec.Builder process) {
        if (!settings.getStdoutPath().isEmpty()) {
            process.setOutput(output(settings.getStdoutPath()).setStdoutOnly(!settings.getJoin()));
        }
        if (!settings.getStderrPath().isEmpty()) {
            process.setErrorOutput(output(settings.getStderrPath()));
        }
    }

    private Output.Builder output(String pattern) {
        return Output.newBuilder()
                .setPath(ByteString.copyFromUtf8(OutputPatterns.fill(pattern, launch, node.getName())))
                .setAppend(settings.getAppend())
                .setSharedByAttempts(!settings.getAppend());
    }

    private static void addFile(ProcessSpec.Builder process, String path, ByteString content) {
        process.addFiles(AttemptFile.newBuilder().setPath(path).setContent(content));
    }

    private static void addWords(ProcessSpec.Builder process, List<String> words) {
        words.forEach(word -> process.addArgv(ByteString.copyFromUtf8(word)));
    }

    private static String inFolder(String path) {
        return AttemptFiles.FOLDER + "/" + path;
    }

    private static String functionVariable(String name) {
        return "BASH_FUNC_" + name + "%%";
    }
}
