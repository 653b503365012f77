package io.berth.batch;

/** A node as its batch system sees it. */
record NodeCores(int total, int inUse) {
    int free() {
        return Math.max(0, total - inUse);
    }
}
