package io.berth.api;

import io.berth.api.records.Exit;
import io.berth.api.records.Settlement;
import io.berth.api.records.StopCause;

/** How an attempt ended, as a verdict and in words. */
public final class Exits {
    /** Begins the detail of an attempt whose node was given up. */
    public static final String WORKER_LOST = "worker lost";

    private Exits() {}

    public static boolean succeeded(Exit exit) {
        boolean hasCode = exit.getKind() == Exit.Kind.EXITED || exit.getKind() == Exit.Kind.SETTLED;
        return hasCode && exit.getCode() == 0 && exit.getStopCause() == StopCause.NOT_STOPPED;
    }

    public static Exit withoutStatus(Exit.Kind kind, String detail) {
        return Exit.newBuilder().setKind(kind).setDetail(detail).build();
    }

    public static Exit settled(Settlement settlement) {
        String error = settlement.getError().replaceAll("\\p{Cc}+", " ").strip();
        String detail = "settled as " + (settlement.getSuccess() ? "completed" : "failed") + " by " + settlement.getBy()
                + (error.isEmpty() ? "" : ": " + Text.abbreviate(error, 200));
        return withoutStatus(Exit.Kind.SETTLED, detail).toBuilder()
                .setCode(settlement.getSuccess() ? 0 : 1)
                .build();
    }

    /** This node cannot run the job, though another may. */
    public static Exit unsuitable(String detail) {
        return withoutStatus(Exit.Kind.NOT_STARTED, detail).toBuilder()
                .setUnsuitable(true)
                .build();
    }

    public static Exit lacksDirectory(String detail) {
        return unsuitable(detail).toBuilder().setLacksDirectory(true).build();
    }

    /** A clause such as "exited with code 3 on gpu-10". */
    public static String describe(Exit exit, String node) {
        if (exit.getStopCause() == StopCause.STOP_MEMORY) {
            return describeStatus(exit, node) + ", having passed its memory limit";
        }
        if (exit.getGpuFault().isEmpty()) {
            return describeStatus(exit, node);
        }
        return wasStoppedForItsGpu(exit)
                ? "was stopped on " + node + " because " + exit.getGpuFault()
                : describeStatus(exit, node) + ", where " + exit.getGpuFault();
    }

    public static boolean wasStoppedForItsGpu(Exit exit) {
        return exit.getStopCause() == StopCause.STOP_CANCELLED
                && !exit.getGpuFault().isEmpty();
    }

    private static String describeStatus(Exit exit, String node) {
        return switch (exit.getKind()) {
            case EXITED -> "exited with code " + exit.getCode() + " on " + node;
            case SIGNALLED -> "ended by signal " + exit.getSignal() + signalName(exit.getSignal()) + " on " + node;
            case START_FAILED -> "could not start on " + node + ": " + exit.getDetail();
            case NOT_STARTED -> "did not start on " + node + ": " + exit.getDetail();
            case SETTLED -> exit.getDetail();
            case UNKNOWN, UNRECOGNIZED -> "exit status unknown on " + node + ": " + exit.getDetail();
        };
    }

    /** Only the signals whose numbers every Unix shares. */
    private static String signalName(int signal) {
        return switch (signal) {
            case 1 -> " (SIGHUP)";
            case 2 -> " (SIGINT)";
            case 3 -> " (SIGQUIT)";
            case 4 -> " (SIGILL)";
            case 6 -> " (SIGABRT)";
            case 8 -> " (SIGFPE)";
            case 9 -> " (SIGKILL)";
            case 11 -> " (SIGSEGV)";
            case 13 -> " (SIGPIPE)";
            case 14 -> " (SIGALRM)";
            case 15 -> " (SIGTERM)";
            default -> "";
        };
    }
}
