package io.berth.runner.os;

import io.berth.api.Exits;
import io.berth.api.records.Exit;
import io.berth.runner.wire.ProcessSpec;

/** What every system's {@link Processes#start} has in common. */
public final class Starts {
    public static final Exit STOPPED_FIRST =
            Exits.withoutStatus(Exit.Kind.NOT_STARTED, "it was stopped before it started");

    private Starts() {}

    public interface Start {
        Processes.Outcome run(boolean fallBack, String note) throws StartException;
    }

    /**
     * Turns a refusal into an outcome.
     *
     * @param fallBack whether the spec has a fallback, and its own directory is missing
     */
    public static Processes.Outcome inItsDirectoryOrAnother(ProcessSpec spec, boolean fallBack, Start start) {
        if (fallBack && !spec.getFallback().getRefusal().isEmpty()) {
            return new Processes.Failed(Exits.lacksDirectory(spec.getFallback().getRefusal()), "");
        }
        String note = fallBack ? spec.getFallback().getNote() : spec.getNote();
        try {
            return start.run(fallBack, note);
        } catch (StartException e) {
            return new Processes.Failed(e.exit(), note);
        }
    }

    public static void refuseHere(ProcessSpec spec) throws StartException {
        if (spec.hasHere()) {
            throw StartException.ofJob("--here works only on Linux");
        }
    }
}
