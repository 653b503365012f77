package io.berth.store;

import io.berth.api.bus.CopiedRow;
import io.berth.api.bus.DiskReply;
import io.berth.api.bus.DiskRequest;
import io.berth.api.bus.DiskState;
import io.berth.api.bus.RowPage;
import io.berth.api.records.Changes;
import io.berth.store.Simulation.Tampering;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Each changes messages so that the real classes behave as they would without one rule. */
enum RemovedRule {
    NO_SECOND_PROPOSAL(() -> RemovedRule::hidePendingBatch),
    NO_EMPTY_BATCH(WithoutEmptyBatches::new),
    ANY_EPOCH_CONFIRMS(() -> RemovedRule::settleWhateverIsPending),
    WIPED_DISK_VOTES(() -> RemovedRule::admitAtOnce),
    NO_TOMBSTONES(() -> RemovedRule::hideTombstones),
    PART_OF_A_COPY_COUNTS(() -> RemovedRule::endCopyEarly);

    @SuppressWarnings("ImmutableEnumChecker") // Each supplier is stateless.
    private final Supplier<Tampering> tampering;

    RemovedRule(Supplier<Tampering> tampering) {
        this.tampering = tampering;
    }

    Tampering tampering() {
        return tampering.get();
    }

    private static DiskReply hidePendingBatch(DiskRequest request, MemoryDisk disk) {
        DiskReply reply = disk.handle(request);
        return request.hasClaim() ? reply.toBuilder().clearChanges().build() : reply;
    }

    /** The disk takes a pending batch of an older epoch for the leader's own batch of that number. */
    private static DiskReply settleWhateverIsPending(DiskRequest request, MemoryDisk disk) {
        DiskState state = disk.state();
        DiskRequest.Accept accept = request.getAccept();
        long committed = request.hasAccept()
                ? accept.getFirstBatch() + accept.getBatchesCount() - 2
                : request.getSettle().getCommittedBatch();
        if (state.getPendingEpoch() > 0 && state.getPromisedEpoch() <= request.getEpoch() && committed > 0) {
            disk.handle(request.toBuilder()
                    .setEpoch(state.getPendingEpoch())
                    .setSettle(DiskRequest.Settle.newBuilder().setCommittedBatch(committed))
                    .build());
        }
        return disk.handle(request);
    }

    /** A blank disk joins, empty, the first claim that it hears of. */
    private static DiskReply admitAtOnce(DiskRequest request, MemoryDisk disk) {
        DiskState state = disk.state();
        if (request.hasClaim() && DiskStates.isBlank(state)) {
            DiskRequest sender = request.toBuilder().setEpoch(0).build();
            RowPage.Builder nothing = RowPage.newBuilder().setLast(true).setNextJobId(1);
            nothing.getNextBuilder().setWhole(true);
            disk.handle(sender.toBuilder()
                    .setWriteRows(DiskRequest.WriteRows.newBuilder()
                            .setDisk(state.getId())
                            .setPage(nothing))
                    .build());
            disk.handle(sender.toBuilder()
                    .setAdmit(DiskRequest.Admit.newBuilder().setDisk(state.getId()))
                    .build());
        }
        return disk.handle(request);
    }

    private static DiskReply hideTombstones(DiskRequest request, MemoryDisk disk) {
        DiskReply.Builder reply = disk.handle(request).toBuilder();
        if (reply.hasPage()) {
            List<CopiedRow> rows = reply.getPage().getRowsList().stream()
                    .filter(row -> !row.getTable().equals(Schema.TOMBSTONES.name()))
                    .toList();
            reply.getPageBuilder().clearRows().addAllRows(rows);
        }
        return reply.build();
    }

    /** A voter counts the batches as applied whose rows a page has passed. */
    private static DiskReply endCopyEarly(DiskRequest request, MemoryDisk disk) {
        DiskReply.Builder reply = disk.handle(request).toBuilder();
        RowPage page = reply.getPage();
        long passed = page.getNext().getBatch() - 1;
        if (!page.getLast()
                && !page.getNext().getWhole()
                && passed > page.getNext().getSinceBatch()) {
            List<CopiedRow> rows = page.getRowsList().stream()
                    .filter(row -> row.getBatch() <= passed)
                    .toList();
            reply.getPageBuilder()
                    .clearRows()
                    .addAllRows(rows)
                    .setLast(true)
                    .getNextBuilder()
                    .setSourceBatch(passed);
        }
        return reply.build();
    }

    /** No disk sees an epoch's empty batch. The epoch's later numbers are one lower on the disks than on the leader. */
    private static final class WithoutEmptyBatches implements Tampering {
        private final Map<Long, Long> hiddenByEpoch = new HashMap<>();

        @Override
        public DiskReply deliver(DiskRequest request, MemoryDisk disk) {
            int position = request.getAccept().getBatchesList().indexOf(Changes.getDefaultInstance());
            if (position >= 0) {
                hiddenByEpoch.put(request.getEpoch(), request.getAccept().getFirstBatch() + position);
            }
            Long hidden = hiddenByEpoch.get(request.getEpoch());
            if (hidden == null) {
                return disk.handle(request);
            }
            DiskReply.Builder reply = disk.handle(renumber(request, hidden, position)).toBuilder();
            DiskState state = reply.getState();
            if (DiskStates.lastHeld(state, request.getEpoch()) >= hidden - 1) {
                reply.getStateBuilder().setAppliedBatch(state.getAppliedBatch() + 1);
            }
            return reply.build();
        }

        private static DiskRequest renumber(DiskRequest request, long hidden, int position) {
            DiskRequest.Builder changed = request.toBuilder();
            if (position >= 0) {
                changed.getAcceptBuilder().removeBatches(position);
            } else if (request.getAccept().getFirstBatch() > hidden) {
                changed.getAcceptBuilder().setFirstBatch(request.getAccept().getFirstBatch() - 1);
            } else if (request.getSettle().getCommittedBatch() >= hidden) {
                changed.getSettleBuilder().setCommittedBatch(request.getSettle().getCommittedBatch() - 1);
            } else if (request.hasAdmit()) {
                changed.getAdmitBuilder().setBatch(hidden - 1);
            } else if (request.getReadRows().getFrom().getSource().isEmpty()
                    && request.getReadRows().getFrom().getSinceBatch() >= hidden) {
                changed.getReadRowsBuilder()
                        .getFromBuilder()
                        .setSinceBatch(request.getReadRows().getFrom().getSinceBatch() - 1);
            }
            return changed.build();
        }
    }
}
