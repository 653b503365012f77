package io.berth.scheduling.requirement;

import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelRuntime;
import io.berth.api.v1.Ad;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A checked CEL expression over a node's ad. Immutable; two are equal if their text is. */
public final class Requirement {
    public static final Requirement NONE = new Requirement("", null);

    private final String text;
    private final CelRuntime.@Nullable Program program;
    private final Function<Ad, Object> view;
    private final boolean readsSamples;

    Requirement(String text, CelRuntime.@Nullable Program program) {
        this(text, program, ad -> ad);
    }

    /** The view is what the program is given as {@code ad}. */
    Requirement(String text, CelRuntime.@Nullable Program program, Function<Ad, Object> view) {
        this.text = text;
        this.view = view;
        this.program = program;
        this.readsSamples = text.contains("available_mem_mb") || text.contains("timestamp");
    }

    /** An error, such as a missing label or an index past the end of a list, means no match. */
    public boolean matches(Ad ad) {
        if (program == null) {
            return text.isEmpty();
        }
        try {
            return Boolean.TRUE.equals(program.eval(Map.of("ad", view.apply(ad))));
        } catch (CelEvaluationException noMatch) {
            return false;
        }
    }

    /** Whether its verdict on a node may change with each sample. Errs towards yes. */
    public boolean readsSamples() {
        return readsSamples;
    }

    public String text() {
        return text;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Requirement that && text.equals(that.text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }
}
