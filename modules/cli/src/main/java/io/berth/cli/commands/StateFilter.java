package io.berth.cli.commands;

import io.berth.api.v1.JobState;
import java.util.List;
import picocli.CommandLine.ITypeConverter;

/** One word of {@code jobs --state}. As in Tasch, an empty one filters nothing and DEAD_LETTER is {@code jobs failed}. */
record StateFilter(List<JobState> states, boolean wholeHistory) {
    static final class Converter implements ITypeConverter<StateFilter> {
        @Override
        public StateFilter convert(String text) {
            if (text.equalsIgnoreCase("DEAD_LETTER")) {
                return new StateFilter(List.of(JobState.FAILED), true);
            }
            return new StateFilter(text.isEmpty() ? List.of() : List.of(new Converters.State().convert(text)), false);
        }
    }
}
