package io.berth.batch.script;

import com.google.protobuf.ByteString;
import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Limits;
import io.berth.api.Scripts;
import io.berth.api.Text;
import io.berth.api.v1.Script;
import io.berth.api.v1.ScriptSettings;
import io.berth.api.v1.SubmitRequest;
import java.util.ArrayList;
import java.util.List;

/**
 * The jobs that a script makes: one, or in Gorque's format one for each block. The command line and the API both read
 * scripts through this.
 *
 * @param requests each complete, with its script's settings
 * @param warnings a sentence for each directive that has no effect
 */
public record ScriptJobs(List<SubmitRequest> requests, List<String> warnings) {
    /**
     * What the request sets wins over {@code #BERTH} lines, and those win over the other dialects.
     *
     * @throws BerthException with file and line, for a directive that is malformed or whose neglect would change the result
     */
    public static ScriptJobs of(SubmitRequest given) {
        Script script = given.getScript();
        String file = nameOf(script);
        Remarks remarks = new Remarks(file);
        List<ScriptText.Line> lines = checkedText(script).lines();
        Header header = new Header(lines, remarks);
        boolean gorque = GorqueFile.resembles(lines);
        Draft draft = new Draft(gorque ? ScriptSettings.Dialect.GORQUE : header.dialect(), given.getCaller(), remarks);
        List<ByteString> texts = gorque ? GorqueFile.read(lines, draft) : List.of(textOf(script));
        readDirectives(header, draft, given);
        if (!gorque) {
            Slips.warnOf(lines, remarks);
        }
        SubmitRequest.Builder request = given.toBuilder();
        Precedence.fill(request, draft);
        reconcile(request, draft, file);
        List<SubmitRequest> requests = new ArrayList<>();
        for (ByteString text : texts) {
            if (texts.size() > 1 && !given.getKey().isEmpty()) {
                request.setKey(given.getKey() + "/" + requests.size());
            }
            requests.add(request.setScript(
                            Script.newBuilder().setFile(file).setRawText(text).setSettings(draft.settings))
                    .build());
        }
        return new ScriptJobs(requests, remarks.warnings());
    }

    public static String nameOf(Script script) {
        return script.getFile().isEmpty() ? "script" : script.getFile();
    }

    public static ByteString textOf(Script script) {
        return script.getRawText().isEmpty() ? script.getTextBytes() : script.getRawText();
    }

    /** Throws a {@link BerthException} unless it is text that can be stored and run. */
    public static ScriptText checkedText(Script script) {
        Remarks remarks = new Remarks(nameOf(script));
        if (!script.getText().isEmpty() && !script.getRawText().isEmpty()) {
            throw remarks.refusalOfFile("has both text and raw_text. Give one.");
        }
        if (textOf(script).size() > Limits.SCRIPT_BYTES) {
            throw new BerthException(
                    ErrorCode.TOO_LARGE,
                    "the script '" + nameOf(script) + "' is over the limit of " + (Limits.SCRIPT_BYTES >> 20)
                            + " MiB. Put its data in a file.");
        }
        ScriptText text = ScriptText.of(textOf(script));
        String whole = text.bytes().toStringUtf8();
        if (whole.isBlank()) {
            throw remarks.refusalOfFile("is empty.");
        }
        if (whole.contains("\0")) {
            throw remarks.refusalOfFile(
                    "holds a NUL byte, so it is not text. Run a program without --script, and save a script as UTF-8.");
        }
        return text;
    }

    private static void readDirectives(Header header, Draft draft, SubmitRequest given) {
        BerthDirectives own = new BerthDirectives(header, draft.remarks);
        // The other dialects divide their totals by the number of nodes, so they must know who has the last word on it.
        Draft preview = new Draft(ScriptSettings.Dialect.PLAIN, draft.caller, draft.remarks);
        own.addTo(preview);
        int nodes = given.getNodes() > 0 ? given.getNodes() : own.statesNodes() ? preview.request.getNodes() : 0;
        switch (draft.settings.getDialect()) {
            case SLURM -> SlurmDirectives.read(header, draft, nodes);
            case PBS -> PbsDirectives.read(header, draft, nodes, given.hasArray() || preview.request.hasArray());
            case PLAIN, GORQUE, UNRECOGNIZED -> {}
        }
        own.addTo(draft);
        header.warnOfIgnoredLines(draft.settings.getDialect());
    }

    /** What only the options and the file together can tell. */
    private static void reconcile(SubmitRequest.Builder request, Draft draft, String file) {
        Remarks remarks = draft.remarks;
        if (request.getName().isEmpty()) {
            request.setName(Text.abbreviate(Scripts.baseName(file), Limits.NAME_CHARACTERS));
        }
        if (request.getNodes() == 1 && Scripts.runsOnce(draft.settings.getDialect())) {
            request.clearNodes().clearMasterPort();
        }
        if (request.hasArray() && request.getNodes() > 0) {
            throw remarks.refusal(
                    draft.lineOf("array", "J", "t", "nodes", "l"),
                    "each task of an array runs on one node, so the job cannot also have "
                            + Text.count(request.getNodes(), "node") + ". Submit it once for each index.");
        }
        if (request.getWalltimeSeconds() == 0
                && !draft.request.getWarningSignal().isEmpty()
                && draft.settings.getDialect() == ScriptSettings.Dialect.SLURM) {
            remarks.warn(draft.lineOf("signal"), "--signal is ignored: the job has no time limit");
            request.clearWarningSignal().clearWarningSeconds();
        }
        for (String path : List.of(draft.settings.getStdoutPath(), draft.settings.getStderrPath())) {
            if (request.hasArray()
                    && !path.isEmpty()
                    && !path.equals("/dev/null")
                    && !OutputPatterns.differsByTask(path)) {
                remarks.warn(
                        draft.lineOf("output", "o", "error", "e"),
                        "all tasks of the array write to " + path + ", so it is added to and not emptied");
                draft.settings.setAppend(true);
            }
        }
    }
}
