package io.berth.cli.commands;

import io.berth.api.Limits;
import io.berth.api.Units;
import picocli.CommandLine.ITypeConverter;

/** The value of {@code --gpus}: whole GPUs or a share of one, of any model if {@code model} is empty. */
record GpuAmount(String model, double count) {
    boolean isShare() {
        return count > 0 && count < 1;
    }

    static final class Converter implements ITypeConverter<GpuAmount> {
        @Override
        public GpuAmount convert(String text) {
            int colon = text.lastIndexOf(':');
            String model = text.substring(0, Math.max(0, colon)).strip();
            return Converters.decimal(text.substring(colon + 1))
                    .filter(count -> isGrantable(count) && (colon < 0 || (!model.isEmpty() && count > 0)))
                    .map(count -> new GpuAmount(model, count))
                    .orElseThrow(() -> Converters.expected(
                            "a whole number from 0 to " + Limits.GPUS
                                    + ", a fraction below 1, or a model and either, such as 2, 0.25 or A100:2",
                            text));
        }

        private static boolean isGrantable(double count) {
            return count == Math.rint(count) ? count <= Limits.GPUS : count < 1 && count >= Units.gpus(1);
        }
    }
}
