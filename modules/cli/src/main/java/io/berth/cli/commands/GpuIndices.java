package io.berth.cli.commands;

import io.berth.api.Limits;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.ITypeConverter;

/** Distinct GPUs in the order given, as {@code 1,3} or {@code [1,3]}. */
record GpuIndices(List<Integer> indices) {

    static final class Converter implements ITypeConverter<GpuIndices> {
        @Override
        public GpuIndices convert(String text) {
            String list = text.strip().replaceFirst("^\\[(.*)]$", "$1");
            Set<Integer> indices = new LinkedHashSet<>();
            for (String item : list.split(",", -1)) {
                if (!item.strip().matches("[0-9]+")
                        || !indices.add(Converters.wholeNumber(item.strip(), 0, Limits.GPUS - 1))) {
                    throw Converters.expected("GPU indices, each once, such as 1,3 or [1,3]", text);
                }
            }
            return new GpuIndices(List.copyOf(indices));
        }
    }
}
