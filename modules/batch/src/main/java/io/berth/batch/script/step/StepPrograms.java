package io.berth.batch.script.step;

import com.google.protobuf.ByteString;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;

/** The shell program through which a script reaches {@link StepsMain}. It acts by the name that it is given. */
public final class StepPrograms {
    /** What a Slurm script finds on its PATH. The real scancel would take this job's id for one of its own. */
    public static final List<String> SLURM_COMMANDS = List.of("srun", "scontrol", "scancel");

    /** On the first of several nodes: waits for the others, and then becomes the command in its arguments. */
    public static final String LEAD = "lead";

    /** On each of the others. */
    public static final String FOLLOW = "follow";

    private static final ByteString TEXT = load();

    private StepPrograms() {}

    /** It belongs one folder below the attempt's. */
    public static ByteString text() {
        return TEXT;
    }

    private static ByteString load() {
        try (InputStream input = Objects.requireNonNull(StepPrograms.class.getResourceAsStream("steps.sh"))) {
            return ByteString.readFrom(input);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
