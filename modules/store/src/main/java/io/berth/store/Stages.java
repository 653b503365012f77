package io.berth.store;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Ends chains of stages so that no failure goes unseen. */
final class Stages {
    private static final Logger LOG = LoggerFactory.getLogger(Stages.class);

    private Stages() {}

    static <T> void when(CompletionStage<T> stage, Consumer<T> onSuccess, Consumer<Throwable> onFailure) {
        stage.handle((value, failure) -> {
                    if (failure == null) {
                        onSuccess.accept(value);
                    } else {
                        onFailure.accept(Obstacle.unwrap(failure));
                    }
                    return true;
                })
                .exceptionally(bug -> {
                    LOG.error("A step of the commit protocol failed", bug);
                    return false;
                });
    }

    /** The failure arrives bare, not inside a {@code CompletionException}. */
    static <T> void forward(CompletionStage<T> from, CompletableFuture<T> to) {
        when(from, to::complete, to::completeExceptionally);
    }

    /** Puts one master's {@link Obstacle} into words for a person. */
    static <T> CompletableFuture<T> explained(CompletableFuture<T> stage, Function<Obstacle, Throwable> words) {
        CompletableFuture<T> result = new CompletableFuture<>();
        when(
                stage,
                result::complete,
                failure -> result.completeExceptionally(
                        failure instanceof Obstacle obstacle ? words.apply(obstacle) : failure));
        return result;
    }
}
