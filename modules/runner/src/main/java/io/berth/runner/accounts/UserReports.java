package io.berth.runner.accounts;

import com.google.protobuf.ByteString;
import io.berth.api.Limits;
import io.berth.api.Text;
import io.berth.api.bus.LogRead;
import io.berth.api.records.AttemptStatus;
import io.berth.api.records.Exit;
import io.berth.api.records.StopCause;
import io.berth.api.v1.Consumption;
import io.berth.runner.logs.LogFiles;
import io.berth.runner.wire.AttemptState;

/**
 * How much of what a user's supervisor says is believed. Each message is built afresh, so that nothing unknown,
 * unbounded or fit to command a terminal gets through.
 */
final class UserReports {
    private static final int MAX_CLAUSE_CHARACTERS = 2000;
    /** The most that Linux can be built for. */
    private static final int MAX_CPUS = 8192;

    private static final int CODE_BITS = 0xff;
    private static final int SIGNAL_BITS = 0x7f;

    private UserReports() {}

    /**
     * @param known root's own record, which gives the id and the grant
     * @param elapsedMillis since the launch was sent
     */
    static AttemptStatus status(AttemptStatus reported, AttemptState known, long elapsedMillis, long nowMillis) {
        AttemptStatus.Builder status = known.getStatus().toBuilder().setNote(clause(reported.getNote()));
        if (status.getPid() == 0) {
            status.setPid(Math.max(0, reported.getPid()));
        }
        if (!reported.hasExit()) {
            return status.build();
        }
        Exit exit = reported.getExit();
        Exit.Builder outcome = outcome(exit, status.getPid() != 0, stopCause(exit, known));
        if (exit.hasUsed()) {
            outcome.setUsed(used(exit.getUsed(), elapsedMillis));
        }
        return status.setExit(outcome.setRunMs(within(exit.getRunMs(), 0, elapsedMillis)))
                .setEndTime(within(reported.getEndTime(), nowMillis - elapsedMillis, nowMillis))
                .setStdoutTail(first(reported.getStdoutTail(), Limits.KEPT_TAIL_BYTES))
                .setStderrTail(first(reported.getStderrTail(), Limits.KEPT_TAIL_BYTES))
                .build();
    }

    static LogRead log(LogRead reported) {
        return LogRead.newBuilder()
                .setMissing(reported.getMissing())
                .setStdout(piece(reported.getStdout()))
                .setStderr(piece(reported.getStderr()))
                .build();
    }

    /** A user can bring that about at will, so it must not count against the node. */
    static Exit.Builder unknown(String detail) {
        return Exit.newBuilder().setKind(Exit.Kind.UNKNOWN).setDetail(detail).setOwnersDoing(true);
    }

    static String clause(String reported) {
        return Text.abbreviate(reported, MAX_CLAUSE_CHARACTERS).replaceAll("\\p{Cc}", " ");
    }

    private static Exit.Builder outcome(Exit reported, boolean started, StopCause cause) {
        String detail = clause(reported.getDetail());
        Exit.Builder exit = Exit.newBuilder().setStopCause(cause);
        return switch (reported.getKind()) {
            case EXITED -> exit.setKind(Exit.Kind.EXITED).setCode(reported.getCode() & CODE_BITS);
            case SIGNALLED -> exit.setKind(Exit.Kind.SIGNALLED).setSignal(reported.getSignal() & SIGNAL_BITS);
            case START_FAILED -> exit.setKind(Exit.Kind.START_FAILED).setDetail(detail);
            case UNKNOWN, SETTLED, UNRECOGNIZED ->
                exit.mergeFrom(unknown(detail).build());
            // It may be the account's quota or limits, or a lie. Neither may close the node to others.
            case NOT_STARTED ->
                started
                        ? exit.mergeFrom(
                                unknown("its supervisor denies that it ran").build())
                        : exit.setKind(Exit.Kind.NOT_STARTED)
                                .setDetail(detail)
                                .setUnsuitable(cause == StopCause.NOT_STOPPED)
                                .setLacksDirectory(reported.getLacksDirectory());
        };
    }

    private static Consumption.Builder used(Consumption reported, long elapsedMillis) {
        Consumption.Builder used = Consumption.newBuilder();
        if (reported.hasCpuSeconds()) {
            used.setCpuSeconds(
                    within(Math.round(reported.getCpuSeconds() * 1000), 0, elapsedMillis * MAX_CPUS) / 1000.0);
        }
        if (reported.hasPeakMemoryMb()) {
            used.setPeakMemoryMb(Math.max(0, reported.getPeakMemoryMb()));
        }
        return used;
    }

    private static StopCause stopCause(Exit reported, AttemptState known) {
        boolean possible = reported.getStopCause() == known.getStopCause()
                || reported.getStopCause() == StopCause.STOP_WALLTIME
                || (reported.getStopCause() == StopCause.STOP_MEMORY
                        && known.getStatus().getGrant().getMemoryMb() != 0);
        return possible ? reported.getStopCause() : StopCause.NOT_STOPPED;
    }

    private static LogRead.Piece.Builder piece(LogRead.Piece reported) {
        return LogRead.Piece.newBuilder()
                .setOffset(within(reported.getOffset(), 0, Long.MAX_VALUE - LogFiles.PIECE_BYTES))
                .setSize(Math.max(0, reported.getSize()))
                .setData(first(reported.getData(), LogFiles.PIECE_BYTES));
    }

    /** A copy, since a substring would keep all of it in memory. */
    private static ByteString first(ByteString bytes, int count) {
        return bytes.size() <= count
                ? bytes
                : ByteString.copyFrom(bytes.substring(0, count).toByteArray());
    }

    private static long within(long value, long lowest, long highest) {
        return Math.max(lowest, Math.min(value, highest));
    }
}
