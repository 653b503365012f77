package io.berth.cli.output;

import io.berth.api.v1.Explanation;
import java.util.List;

/** Why a job waits, or would, for people to read. */
public final class ExplanationText {
    private ExplanationText() {}

    public static void print(Terminal terminal, Explanation explanation) {
        print(terminal, explanation, "not waiting");
    }

    public static void printDryRun(Terminal terminal, Explanation explanation) {
        print(terminal, explanation, "would start at once");
        terminal.say("this was a dry run; nothing was submitted");
    }

    private static void print(Terminal terminal, Explanation explanation, String ifNotWaiting) {
        String verdict = switch (explanation.getVerdict()) {
            case NOT_WAITING -> ifNotWaiting;
            case BUSY -> "fits, but what it needs is busy or away";
            case NEVER_FITS -> "can never fit, even if every node were idle";
            case HELD -> "held";
            case DEPENDENCY -> "waits for other jobs";
            case DELAYED -> "delayed";
            case CAPPED -> "at a limit on how much may run at once";
            case VERDICT_UNSPECIFIED, UNRECOGNIZED -> "";
        };
        new Fields(terminal)
                .add("Verdict", verdict, color(explanation.getVerdict()))
                .add("Reason", explanation.getReason().equals(verdict) ? "" : explanation.getReason())
                .addBlock("Details", explanation.getDetailsList())
                .add("Queue", place(explanation))
                .addBlock("Estimate", estimate(explanation))
                .print();
    }

    private static String place(Explanation explanation) {
        int position = explanation.getQueuePosition();
        return position == 0 ? "" : "place " + position + " of " + explanation.getQueueLength();
    }

    private static List<String> estimate(Explanation explanation) {
        if (!explanation.hasEstimatedStart()) {
            return List.of();
        }
        return List.of(
                "starts at " + Times.upcoming(explanation.getEstimatedStart()) + ",",
                "if every job runs to its walltime and no more urgent one arrives");
    }

    private static Color color(Explanation.Verdict verdict) {
        return switch (verdict) {
            case NOT_WAITING -> Color.GREEN;
            case NEVER_FITS -> Color.RED;
            default -> Color.YELLOW;
        };
    }
}
