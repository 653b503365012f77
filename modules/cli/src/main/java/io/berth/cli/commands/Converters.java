package io.berth.cli.commands;

import io.berth.api.Limits;
import io.berth.api.Text;
import io.berth.api.v1.JobState;
import io.berth.config.Durations;
import io.berth.config.HostPort;
import io.berth.config.Sizes;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Option values. Each converter refuses what the request cannot carry, and says what it expected. */
final class Converters {
    private Converters() {}

    static final class GpuIndex implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            return wholeNumber(text, 0, Limits.GPUS - 1);
        }
    }

    static final class WholeGpus implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            return wholeNumber(text, 0, Limits.GPUS);
        }
    }

    static final class Nodes implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            return wholeNumber(text, 1, Limits.GANG_NODES);
        }
    }

    static final class Port implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            return wholeNumber(text, 0, HostPort.HIGHEST_PORT);
        }
    }

    static final class Retries implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            return wholeNumber(text, 0, Limits.RETRIES);
        }
    }

    /** A whole job, not one of its tasks. */
    static final class JobId implements ITypeConverter<String> {
        @Override
        public String convert(String text) {
            if (!text.strip().matches("[0-9]+")) {
                throw expected("the id of a whole job, such as 42", text);
            }
            return text.strip();
        }
    }

    static final class Priority implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            return wholeNumber(text, -Limits.PRIORITY_MAGNITUDE, Limits.PRIORITY_MAGNITUDE);
        }
    }

    static final class Count implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            return wholeNumber(text, 0, Integer.MAX_VALUE);
        }
    }

    static final class Ordinal implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            return wholeNumber(text, 1, Integer.MAX_VALUE);
        }
    }

    static final class Cpus implements ITypeConverter<Double> {
        @Override
        public Double convert(String text) {
            return decimal(text)
                    .filter(cpus -> cpus <= Limits.CPUS)
                    .orElseThrow(() -> expected("a number from 0 to " + Limits.CPUS + ", such as 4 or 0.5", text));
        }
    }

    static final class Mebibytes implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            return Math.toIntExact(parse(text, Sizes::parseMebibytes));
        }
    }

    static final class Span implements ITypeConverter<Duration> {
        @Override
        public Duration convert(String text) {
            return parse(text, Durations::parse);
        }
    }

    static final class PositiveSpan implements ITypeConverter<Duration> {
        @Override
        public Duration convert(String text) {
            Duration span = parse(text, Durations::parse);
            if (span.isZero()) {
                throw expected("a duration of at least 1s", text);
            }
            return span;
        }
    }

    static final class State implements ITypeConverter<JobState> {
        private static final List<JobState> STATES =
                List.of(JobState.QUEUED, JobState.RUNNING, JobState.COMPLETED, JobState.FAILED, JobState.CANCELLED);

        @Override
        public JobState convert(String text) {
            return STATES.stream()
                    .filter(state -> state.name().equalsIgnoreCase(text))
                    .findFirst()
                    .orElseThrow(() -> expected("one of " + STATES, text));
        }
    }

    static <T> T parse(String text, Function<String, T> parser) {
        try {
            return parser.apply(text);
        } catch (IllegalArgumentException e) {
            throw new TypeConversionException(e.getMessage());
        }
    }

    /** With no sign or exponent. */
    static Optional<Double> decimal(String text) {
        return Optional.of(text.strip())
                .filter(number -> number.matches("([0-9]*+\\.)?[0-9]++"))
                .map(Double::valueOf);
    }

    static int wholeNumber(String text, int min, int max) {
        if (text.strip().matches("[-+]?[0-9]{1,18}")) {
            long value = Long.parseLong(text.strip());
            if (value >= min && value <= max) {
                return (int) value;
            }
        }
        throw expected("a whole number from " + min + " to " + max, text);
    }

    static TypeConversionException expected(String what, String text) {
        return new TypeConversionException("expected " + what + ", but got '" + Text.abbreviate(text, 40) + "'");
    }
}
