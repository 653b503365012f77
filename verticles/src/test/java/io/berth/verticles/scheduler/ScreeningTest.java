package io.berth.verticles.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.records.JobSpec;
import io.berth.hardware.DiskSpace;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScreeningTest {
    @TempDir
    Path home;

    @Test
    void verdictsKeepTheirOrderEvenIfATripIsOverAtOnce() {
        Promise<Void> firstTrip = Promise.promise();
        Deque<Future<Void>> trips = new ArrayDeque<>(List.of(firstTrip.future(), Future.succeededFuture()));
        Screening screening = new Screening(work -> trips.remove().map(back -> work.get()), new DiskSpace(home, 0));
        List<String> verdicts = new ArrayList<>();
        for (String requirement : List.of("", "ad.gpu_cout > 0", "true")) {
            screening
                    .check(JobSpec.newBuilder().setRequirement(requirement).build())
                    .onComplete(verdict -> verdicts.add(requirement + ":" + verdict.succeeded()));
        }

        firstTrip.complete();

        assertThat(verdicts).containsExactly(":true", "ad.gpu_cout > 0:false", "true:true");
    }
}
