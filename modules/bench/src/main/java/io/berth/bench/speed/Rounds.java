package io.berth.bench.speed;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.math.Quantiles;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.DoubleSupplier;

/** Gives contenders their turns one after another, round by round, so that a slow minute of the machine falls on all. */
final class Rounds {
    private final Stage stage;
    private final Map<String, DoubleSupplier> contenders = new LinkedHashMap<>();
    private final ListMultimap<String, Double> figures = ArrayListMultimap.create();

    Rounds(Stage stage) {
        this.stage = stage;
    }

    void add(String name, DoubleSupplier turn) {
        contenders.put(name, turn);
    }

    void run() {
        for (int round = 1; round <= stage.rounds(); round++) {
            contenders.forEach((name, turn) -> {
                double figure = turn.getAsDouble();
                figures.put(name, figure);
                stage.say(String.format(Locale.ROOT, "%s: %.4g", name, figure));
            });
        }
    }

    Set<String> names() {
        return contenders.keySet();
    }

    double median(String name) {
        return Quantiles.median().compute(figures.get(name));
    }

    /** Empty for a peer that took no part. */
    OptionalDouble medianOfPeer(String name) {
        return figures.containsKey(name) ? OptionalDouble.of(median(name)) : OptionalDouble.empty();
    }

    static double seconds(Runnable work) {
        long began = System.nanoTime();
        work.run();
        return (System.nanoTime() - began) / 1e9;
    }
}
