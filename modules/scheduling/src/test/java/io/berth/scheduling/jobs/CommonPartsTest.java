package io.berth.scheduling.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.berth.api.records.JobRecord;
import io.berth.api.records.JobSpec;
import io.berth.api.records.Resources;
import java.util.List;
import org.junit.jupiter.api.Test;

class CommonPartsTest {
    @Test
    void equalPartsOfTwoRecordsAreHeldOnceAndNothingChanges() throws InvalidProtocolBufferException {
        JobRecord job = JobRecord.newBuilder()
                .setUser("ada")
                .setSpec(JobSpec.newBuilder()
                        .addArgv(ByteString.copyFromUtf8("train"))
                        .addArgv(ByteString.copyFromUtf8("x".repeat(1000)))
                        .setResources(Resources.newBuilder().setGpuCount(1)))
                .build();
        CommonParts parts = new CommonParts();

        JobRecord first = parts.sharedIn(JobRecord.parseFrom(job.toByteArray()));
        JobRecord second = parts.sharedIn(JobRecord.parseFrom(job.toByteArray()));

        assertThat(List.of(first, second)).containsOnly(job);
        assertThat(second.getUser()).isSameAs(first.getUser());
        assertThat(second.getSpec().getResources()).isSameAs(first.getSpec().getResources());
        assertThat((Object) second.getSpec().getArgv(0))
                .isSameAs(first.getSpec().getArgv(0));
        assertThat((Object) second.getSpec().getArgv(1))
                .isNotSameAs(first.getSpec().getArgv(1));
    }
}
