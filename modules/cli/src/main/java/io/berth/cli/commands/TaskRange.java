package io.berth.cli.commands;

import io.berth.api.Limits;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;

/** The value of {@code --array}. A {@code maxRunning} of 0 is no limit. */
record TaskRange(int first, int last, int step, int maxRunning) {
    static final class Converter implements ITypeConverter<TaskRange> {
        private static final String FORM = "([0-9]+)(?:-([0-9]+)(?::([0-9]+))?)?(?:%([0-9]+))?";

        @Override
        public TaskRange convert(String text) {
            Matcher parts = Pattern.compile(FORM).matcher(text);
            if (!parts.matches()) {
                throw Converters.expected("FIRST-LAST[:STEP][%MAX] or one index, such as 0-99, 0-99:2%8 or 7", text);
            }
            int first = number(parts.group(1), 0, 0);
            int last = number(parts.group(2), 0, first);
            int step = number(parts.group(3), 1, 1);
            if (last < first) {
                throw Converters.expected("the lower index first", text);
            }
            if ((last - first) / step >= Limits.TASKS) {
                throw Converters.expected("at most " + Limits.TASKS + " tasks", text);
            }
            return new TaskRange(first, last, step, number(parts.group(4), 1, 0));
        }

        private static int number(@Nullable String digits, int min, int ifAbsent) {
            return digits == null ? ifAbsent : Converters.wholeNumber(digits, min, Integer.MAX_VALUE);
        }
    }
}
