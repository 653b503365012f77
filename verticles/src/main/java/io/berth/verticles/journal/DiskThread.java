package io.berth.verticles.journal;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.store.StoreException;
import io.vertx.core.Future;
import io.vertx.core.WorkerExecutor;
import java.util.concurrent.Callable;
import java.util.function.Consumer;

/** A thread for work on the database. A full disk refuses until it has room; after any other error it cannot be trusted. */
record DiskThread(WorkerExecutor thread, Consumer<Throwable> onFatal) {
    <T> Future<T> run(Callable<T> work) {
        return thread.executeBlocking(work, false).recover(failure -> Future.failedFuture(classify(failure)));
    }

    private Throwable classify(Throwable failure) {
        if (!(failure instanceof StoreException store)) {
            return failure;
        }
        if (!store.isDiskFull()) {
            onFatal.accept(store);
        }
        return new BerthException(
                store.isDiskFull() ? ErrorCode.DISK_FULL : ErrorCode.UNAVAILABLE, String.valueOf(store.getMessage()));
    }
}
