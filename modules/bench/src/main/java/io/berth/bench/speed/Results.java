package io.berth.bench.speed;

import java.io.PrintWriter;
import java.math.BigDecimal;
import java.math.MathContext;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.function.DoublePredicate;

/** A Markdown table, printed as its rows come. */
final class Results {
    /** What a figure must reach. */
    record Goal(String words, DoublePredicate isMet) {
        static Goal atLeast(double bound) {
            return new Goal("at least " + number(bound), value -> value >= bound);
        }

        static Goal atMost(double bound) {
            return new Goal("at most " + number(bound), value -> value <= bound);
        }
    }

    private final PrintWriter out;
    private final boolean fullSize;

    Results(PrintWriter out, boolean fullSize) {
        this.out = out;
        this.fullSize = fullSize;
        out.println("| Measure | Median | Goal |");
        out.println("|---|---|---|");
    }

    void add(String measure, double value, String unit) {
        print(measure, number(value) + " " + unit, "");
    }

    void add(String measure, double value, String unit, Goal goal) {
        print(measure, number(value) + " " + unit, verdict(value, goal));
    }

    /** Nothing is printed if the peer was left out. */
    void addRatio(String measure, double berth, OptionalDouble peer, Goal goal) {
        peer.ifPresent(other -> add(measure, berth / other, "times", goal));
    }

    private String verdict(double value, Goal goal) {
        return fullSize ? goal.words() + (goal.isMet().test(value) ? ": met" : ": **missed**") : "";
    }

    private void print(String measure, String value, String verdict) {
        out.println("| " + measure + " | " + value + " | " + verdict + " |");
    }

    /** Three significant digits, which is more than a rerun would repeat. */
    private static String number(double value) {
        return new DecimalFormat("#,##0.####", DecimalFormatSymbols.getInstance(Locale.ROOT))
                .format(BigDecimal.valueOf(value).round(new MathContext(3)));
    }
}
