package io.berth.cli.commands;

import io.berth.api.BerthException;
import io.berth.cli.output.Terminal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;

/** One request for each of several ids. A refusal is reported at once, and does not stop the others. */
record Batch<T>(List<T> accepted, int exitCode) {
    static <T> Batch<T> tryEach(Collection<String> ids, Function<String, T> request, Terminal terminal) {
        List<T> accepted = new ArrayList<>();
        for (String id : ids) {
            try {
                accepted.add(request.apply(id));
            } catch (BerthException refusal) {
                terminal.say(refusal.getMessage());
            }
        }
        return new Batch<>(accepted, accepted.size() == ids.size() ? BerthCommand.OK : BerthCommand.FAILED);
    }
}
