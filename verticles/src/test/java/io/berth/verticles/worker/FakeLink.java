package io.berth.verticles.worker;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.bus.ReportAccepted;
import io.berth.api.bus.WorkerOrders;
import io.berth.api.bus.WorkerReport;
import io.vertx.core.Future;
import io.vertx.core.Promise;

/** Holds each report until the test answers it, and fails the test if a second comes meanwhile. */
final class FakeLink implements SchedulerLink {
    private WorkerReport report;
    private Promise<ReportAccepted> answer;
    private long sequence;

    @Override
    public Future<Void> open(Listener listener) {
        return Future.succeededFuture();
    }

    @Override
    public Future<ReportAccepted> report(WorkerReport sent) {
        assertThat(isQuiet()).as("one report is in flight at a time").isTrue();
        report = sent;
        if (sent.getComplete()) {
            sequence = 0;
        }
        answer = Promise.promise();
        return answer.future();
    }

    /** The next ones for the worker's latest registration. */
    WorkerOrders.Builder orders() {
        return WorkerOrders.newBuilder()
                .setEpoch(1)
                .setRegistration(report.getRegistration())
                .setSequence(++sequence);
    }

    /** Lets another report come while this one is unanswered. */
    Promise<ReportAccepted> stall() {
        Promise<ReportAccepted> stalled = answer;
        answer = null;
        return stalled;
    }

    boolean isQuiet() {
        return answer == null;
    }

    WorkerReport accept() {
        return answer(
                Future.succeededFuture(ReportAccepted.newBuilder().setEpoch(1).build()));
    }

    WorkerReport lose() {
        return answer(Future.failedFuture("no answer"));
    }

    WorkerReport answer(Future<ReportAccepted> outcome) {
        assertThat(isQuiet()).as("no report is in flight").isFalse();
        WorkerReport answered = report;
        Promise<ReportAccepted> waiting = answer;
        answer = null;
        waiting.handle(outcome);
        return answered;
    }
}
