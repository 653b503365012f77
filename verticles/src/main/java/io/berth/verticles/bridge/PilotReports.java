package io.berth.verticles.bridge;

import com.google.common.base.CharMatcher;
import com.google.common.net.InetAddresses;
import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Limits;
import io.berth.api.Pilots;
import io.berth.api.Text;
import io.berth.api.bus.PilotPass;
import io.berth.api.bus.WorkerReport;
import io.berth.api.records.AttemptStatus;
import io.berth.api.records.Exit;
import io.berth.api.records.GpuDevice;
import io.berth.api.records.NodeRecord;
import io.berth.api.records.StopCause;
import java.util.List;

/**
 * Makes what a pilot says fit for a leader, which trusts its members. The leader takes a result only from the node that
 * has the attempt, so stamping the node is what keeps a pilot to its own. Pure.
 */
final class PilotReports {
    /** Those that run, and as many that have ended unacknowledged. */
    static final int ATTEMPTS = 2 * Pilots.TASKS;

    private static final int CLAUSE_CHARACTERS = 1000;

    /** Of an offer, which is stored, and of a sample, which is published. */
    private static final int RECORD_BYTES = 128 << 10;

    private static final int STATUS_BYTES = 64 << 10;

    private PilotReports() {}

    /** Throws a {@link BerthException} at what no worker would say. */
    static WorkerReport stamp(WorkerReport said, PilotPass pass, String remoteAddress) {
        requireAtMost(said.getAttemptsCount(), ATTEMPTS, "attempts in a report");
        requireAtMost(said.getSample().getSerializedSize(), RECORD_BYTES, "bytes in a sample");
        requireNoOverflow(said.getSample());
        NodeRecord.Builder node = offer(said.getNode()).toBuilder()
                .setId(pass.getNodeId())
                .setName(pass.getName())
                .setRole(Pilots.ROLE)
                .setPilot(pass.getTerms());
        node.getAdBuilder().setName(pass.getName()).setPool(pass.getTerms().getPool());
        // It goes into the variables of other nodes' ranks.
        if (!InetAddresses.isInetAddress(node.getAddress())) {
            node.setAddress(remoteAddress);
        }
        return said.toBuilder()
                .setNode(node)
                .setProblem(clause(said.getProblem()))
                .clearAttempts()
                .addAllAttempts(said.getAttemptsList().stream()
                        .map(PilotReports::status)
                        .toList())
                .build();
    }

    /** Without what only the leader or the pool may say of a node. */
    static NodeRecord offer(NodeRecord said) {
        requireAtMost(said.getSerializedSize(), RECORD_BYTES, "bytes in an offer");
        requireAtMost(said.getGpusCount(), Limits.GPUS, "GPUs");
        requireNoOverflow(said);
        if (said.getGpusList().stream().map(GpuDevice::getId).distinct().count() < said.getGpusCount()) {
            throw new BerthException(ErrorCode.BAD_REQUEST, "two of the pilot's GPUs have one id.");
        }
        int tasks = said.getMaxTasks() == 0 ? Pilots.TASKS : Math.min(said.getMaxTasks(), Pilots.TASKS);
        return said.toBuilder().clearDrain().clearPilot().setMaxTasks(tasks).build();
    }

    static String clause(String text) {
        return CharMatcher.javaIsoControl().replaceFrom(Text.abbreviate(text, CLAUSE_CHARACTERS), ' ');
    }

    static void requireAtMost(int count, int most, String what) {
        if (count > most) {
            throw new BerthException(
                    ErrorCode.TOO_LARGE, "a pilot may have " + most + " " + what + ", and this one has " + count + ".");
        }
    }

    private static AttemptStatus status(AttemptStatus said) {
        requireAtMost(said.getSerializedSize(), STATUS_BYTES, "bytes in a result");
        requireNoOverflow(said.getId());
        requireNoOverflow(said.getGrant());
        AttemptStatus.Builder status = said.toBuilder()
                .setNote(clause(said.getNote()))
                .setStdoutTail(end(said.getStdoutTail()))
                .setStderrTail(end(said.getStderrTail()));
        if (said.hasExit()) {
            Exit exit = said.getExit();
            if (exit.getKind() == Exit.Kind.SETTLED
                    || exit.getKind() == Exit.Kind.UNRECOGNIZED
                    || exit.getStopCause() == StopCause.UNRECOGNIZED) {
                throw new BerthException(ErrorCode.BAD_REQUEST, "no worker reports such an end.");
            }
            status.getExitBuilder().setDetail(clause(exit.getDetail())).clearGpuFault();
        }
        return status.build();
    }

    private static ByteString end(ByteString tail) {
        return tail.substring(Math.max(0, tail.size() - Limits.KEPT_TAIL_BYTES));
    }

    /** Java reads the upper half of an unsigned field as negative, and the leader's sums expect none. */
    private static void requireNoOverflow(Message message) {
        message.getAllFields().forEach((field, content) -> {
            for (Object value : field.isRepeated() ? (List<?>) content : List.of(content)) {
                boolean unsigned = field.getType() == FieldDescriptor.Type.UINT32
                        || field.getType() == FieldDescriptor.Type.UINT64;
                if (value instanceof Message part) {
                    requireNoOverflow(part);
                } else if (unsigned && ((Number) value).longValue() < 0) {
                    throw new BerthException(ErrorCode.BAD_REQUEST, field.getName() + " is too large.");
                }
            }
        });
    }
}
