package io.berth.service.tasch;

import io.berth.api.ErrorCode;
import io.vertx.core.Future;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Tasch's clients send back Berth's ids. To them an unknown one, whatever its form, is an answer and no error. */
final class TaschIds {
    static final String NOT_FOUND = "NOT_FOUND";

    /** Without leading zeros, so that an id left over from Tasch, such as 00000042, names nothing. */
    private static final Pattern FORM = Pattern.compile("[1-9][0-9]{0,17}((\\.|-r)[0-9]{1,9})?");

    private TaschIds() {}

    /** Gives the action Berth's form of the id. A client may also name a rank as Tasch did, {@code GROUP-rRANK}. */
    static <T> Future<T> withJob(String id, Function<String, Future<T>> action, T ifUnknown) {
        if (!FORM.matcher(id).matches()) {
            return Future.succeededFuture(ifUnknown);
        }
        return action.apply(id.replace("-r", "."))
                .recover(failure -> BerthCalls.isRefusal(failure, ErrorCode.NOT_FOUND)
                        ? Future.succeededFuture(ifUnknown)
                        : Future.failedFuture(failure));
    }
}
