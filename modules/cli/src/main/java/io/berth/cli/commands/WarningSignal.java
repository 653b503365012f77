package io.berth.cli.commands;

import io.berth.api.v1.SubmitRequest;
import io.berth.config.Durations;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;

/** The value of {@code --signal}. The name is in upper case, without SIG; the node knows which names exist. */
record WarningSignal(String name, Duration notice) {
    /** The request must have its walltime already. */
    void addTo(SubmitRequest.Builder request) {
        if (request.getWalltimeSeconds() > 0 && notice.toSeconds() >= request.getWalltimeSeconds()) {
            throw new UsageException("--signal comes " + Durations.format(notice)
                    + " before the end, so --walltime must be longer than that");
        }
        request.setWarningSignal(name).setWarningSeconds(Math.toIntExact(notice.toSeconds()));
    }

    static final class Converter implements ITypeConverter<WarningSignal> {
        @Override
        public WarningSignal convert(String text) {
            Matcher parts =
                    Pattern.compile("(?i)(?:SIG)?+([A-Z][A-Z0-9]*)@(.+)").matcher(text);
            if (!parts.matches()) {
                throw Converters.expected("a signal's name and a duration, such as USR1@5m", text);
            }
            return new WarningSignal(
                    parts.group(1).toUpperCase(Locale.ROOT), new Converters.PositiveSpan().convert(parts.group(2)));
        }
    }
}
