package io.berth.batch;

/** @param remark what the batch system says of why it waits or ended, if anything */
record BatchJob(String id, String name, BatchState state, String remark) {
    static BatchJob forgotten(String id) {
        return new BatchJob(id, "", BatchState.ENDED, "");
    }
}
