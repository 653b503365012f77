package io.berth.service.submission;

import static io.berth.service.calls.Checks.label;
import static io.berth.service.calls.Checks.require;
import static io.berth.service.calls.Checks.requireSize;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Ids;
import io.berth.api.Limits;
import io.berth.api.Text;
import io.berth.api.bus.SubmitJob;
import io.berth.api.records.JobSpec;
import io.berth.api.v1.SubmitRequest;
import io.berth.service.calls.Checks;
import java.util.List;
import java.util.Locale;

/** Checks when a submission is to run: its delay, parents, retries, warning signal and schedule. */
final class TimingRequests {
    private static final List<String> SIGNALS =
            List.of("USR1", "USR2", "TERM", "INT", "HUP", "QUIT", "ALRM", "URG", "XCPU", "CONT", "WINCH");

    private TimingRequests() {}

    static void addTiming(JobSpec.Builder spec, SubmitRequest request) {
        int parents = request.getAfterCount() + request.getAfterAnyCount();
        if (parents > Limits.DEPENDENCIES) {
            throw new BerthException(
                    ErrorCode.TOO_LARGE,
                    "the job waits for " + parents + " others, and the limit is " + Limits.DEPENDENCIES
                            + ". Make them one array.");
        }
        // One by one, since protobuf's addAll allocates even for none, and the job may wait in memory for long.
        ids(request.getAfterList()).forEach(spec::addAfter);
        ids(request.getAfterAnyList()).forEach(spec::addAfterAny);
        spec.setDelayMs(Checks.millis(request.getDelaySeconds()));
        if (request.hasRetries()) {
            require(
                    request.getRetries() >= 0 && request.getRetries() <= Limits.RETRIES,
                    "retries must be from 0 to " + Limits.RETRIES + ", got "
                            + Integer.toUnsignedString(request.getRetries()) + ".");
            spec.setRetries(request.getRetries());
        }
        addWarning(spec, request);
    }

    static void addSchedule(SubmitJob.Builder command, SubmitRequest request) {
        String cron = label(request.getCron(), "cron line").strip();
        if (request.getEverySeconds() == 0 && cron.isEmpty()) {
            require(request.getCron().isEmpty(), "the cron line is blank. Give one such as '30 2 * * *'.");
            return;
        }
        require(request.getEverySeconds() == 0 || cron.isEmpty(), "give either every_seconds or cron, not both.");
        require(!request.getName().isBlank(), "a schedule needs a name.");
        require(request.getAfterCount() + request.getAfterAnyCount() == 0, "a schedule cannot wait for other jobs.");
        require(request.getHerePid() == 0, "a schedule cannot run on the caller's terminal.");
        requireSize("a schedule's list of commands", request.getCommandLines().size(), Limits.SCHEDULED_LIST_BYTES);
        command.setEveryMs(Checks.millis(request.getEverySeconds()))
                .setCron(cron)
                .setTimeZone(cron.isEmpty() ? "" : label(request.getTimeZone(), "time zone"));
    }

    private static void addWarning(JobSpec.Builder spec, SubmitRequest request) {
        if (request.getWarningSignal().isEmpty() && request.getWarningSeconds() == 0) {
            return;
        }
        String signal = request.getWarningSignal().toUpperCase(Locale.ROOT).replaceFirst("^SIG", "");
        require(
                SIGNALS.contains(signal),
                "'" + Text.abbreviate(request.getWarningSignal(), 40)
                        + "' is not a signal that can warn a job. Use one of " + String.join(", ", SIGNALS) + ".");
        require(request.getWarningSeconds() != 0, "a warning signal needs warning_seconds.");
        spec.setWarningSignal(signal).setWarningMs(Checks.millis(request.getWarningSeconds()));
    }

    private static List<Long> ids(List<String> texts) {
        return texts.stream().map(Ids::parseJob).distinct().toList();
    }
}
