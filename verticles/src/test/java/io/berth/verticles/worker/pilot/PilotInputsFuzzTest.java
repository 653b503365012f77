package io.berth.verticles.worker.pilot;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.bus.PilotRoute;
import io.berth.api.bus.PilotTicket;
import io.berth.config.ConfigException;
import io.berth.testing.Damage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class PilotInputsFuzzTest {
    private static final PilotTicket TICKET = PilotTicket.newBuilder()
            .setName("hpc-1")
            .setToken("secret")
            .setRoute(PilotRoute.newBuilder().setHost("h").setPort(7000).setAuthorityPem("pem"))
            .setKind("slurm")
            .setWalltimeMs(Long.MAX_VALUE)
            .setIdleTimeoutMs(60_000)
            .setKillGraceMs(10_000)
            .setPatienceMs(60_000)
            .build();

    @Property(seed = "1", tries = 500)
    void ticketIsWholeOrRefusedAndKept(@ForAll("tickets") byte[] bytes) throws IOException {
        Path file = Files.write(Files.createTempFile("ticket", ""), bytes);
        try {
            PilotTicket ticket = TicketFile.take(file);
            assertThat(Arrays.mismatch(bytes, TICKET.toByteArray()))
                    .as("a torn ticket")
                    .isNotEqualTo(bytes.length);
            assertThat(ticket.getRoute().getHost()).isNotBlank();
            assertThat(List.of(ticket.getWalltimeMs(), ticket.getKillGraceMs())).allMatch(ms -> ms >= 0);
            assertThat(file).doesNotExist();
        } catch (ConfigException refusal) {
            assertThat(refusal).hasMessageContaining(file + " is not a pilot's ticket");
            Files.delete(file);
        }
    }

    @Property(seed = "1")
    void anyVariablesGiveSaneSizesOrNone(
            @ForAll("kinds") String kind, @ForAll("variables") Map<String, String> variables) {
        InheritedVariables batch = new InheritedVariables(kind, variables);

        assertThat(batch.cpus().orElse(1)).isPositive();
        assertThat(batch.memoryMb().orElse(1)).isPositive();
        assertThat(batch.listedGpus()).isEmpty();
        assertThat(batch.maskedGpus().orElse(List.of(0))).isNotEmpty().allMatch(index -> index >= 0 && index < 1000);
        assertThat(Allotment.timeToLeave(TICKET, batch, Instant.ofEpochSecond(1_800_000_000)))
                .isPresent();
        assertThat(variables).containsAllEntriesOf(batch.forJobs());
    }

    @Provide
    Arbitrary<byte[]> tickets() {
        return Damage.toBytes(TICKET.toByteArray());
    }

    @Provide
    Arbitrary<String> kinds() {
        return Arbitraries.of("slurm", "pbs", "torque", "ssh");
    }

    @Provide
    Arbitrary<Map<String, String>> variables() {
        return Arbitraries.maps(
                        Arbitraries.of(
                                "SLURM_CPUS_ON_NODE",
                                "SLURM_MEM_PER_NODE",
                                "SLURM_MEM_PER_CPU",
                                "SLURM_JOB_END_TIME",
                                "NCPUS",
                                "PBS_NUM_PPN",
                                "PBS_GPUFILE",
                                "CUDA_VISIBLE_DEVICES"),
                        Arbitraries.oneOf(
                                Arbitraries.of("4000000000", "/dev/zero", "\0", "0,".repeat(20_000) + "1"),
                                Arbitraries.strings()
                                        .withChars("019,-( \n\u0663")
                                        .ofMaxLength(4)))
                .ofMaxSize(6);
    }
}
