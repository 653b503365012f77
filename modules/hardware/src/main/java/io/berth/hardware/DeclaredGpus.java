package io.berth.hardware;

import io.berth.api.records.GpuSample;
import io.berth.config.DeclaredGpu;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** The GPUs that the settings declare, taken on trust and never measured. */
record DeclaredGpus(List<DeclaredGpu> declared) implements GpuProbe {
    @Override
    public String name() {
        return "the configuration";
    }

    @Override
    public Optional<String> absence() {
        return Optional.empty();
    }

    @Override
    public Reading read() {
        return new Reading(
                IntStream.range(0, declared.size()).mapToObj(this::card).toList());
    }

    private Card card(int index) {
        DeclaredGpu gpu = declared.get(index);
        OptionalInt memoryMb =
                gpu.memoryMb().stream().mapToInt(Math::toIntExact).findFirst();
        return new Card(
                Card.device(gpu.vendor(), "declared-" + index, gpu.model(), memoryMb), GpuSample.newBuilder(), "");
    }
}
