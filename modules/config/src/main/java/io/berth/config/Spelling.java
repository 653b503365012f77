package io.berth.config;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;

/** Finds the word that a person probably meant. */
public final class Spelling {
    private static final int SHORTEST_FRAGMENT = 3;

    private Spelling() {}

    /**
     * The known word that is the fewest edits away, if a slip could explain the difference; failing that, one that
     * contains the word. Letter case is ignored, and a tie goes to the first in alphabetical order.
     */
    public static Optional<String> nearest(String word, Collection<String> known) {
        String typed = lower(word);
        int tolerance = Math.max(1, (typed.length() + 1) / 3);
        Comparator<String> byDistance = Comparator.<String>comparingInt(candidate -> distance(typed, lower(candidate)))
                .thenComparing(Comparator.naturalOrder());
        return known.stream()
                // The first test spares a huge word the cost of the second.
                .filter(candidate -> typed.length() - candidate.length() <= tolerance
                        && distance(typed, lower(candidate)) <= tolerance)
                .min(byDistance)
                .or(() -> known.stream()
                        .filter(candidate -> typed.length() >= SHORTEST_FRAGMENT
                                && lower(candidate).contains(typed))
                        .min(byDistance));
    }

    /** A sentence, with a space before it, that names the {@link #nearest}; empty if nothing is near. */
    public static String suggestion(String word, Collection<String> known) {
        return nearest(word, known).map(near -> " Did you mean '" + near + "'?").orElse("");
    }

    /** Counts insertions, deletions, replacements and swaps of neighbours. */
    private static int distance(String from, String to) {
        int[][] edits = new int[from.length() + 1][to.length() + 1];
        for (int i = 0; i <= from.length(); i++) {
            for (int j = 0; j <= to.length(); j++) {
                if (i == 0 || j == 0) {
                    edits[i][j] = i + j;
                    continue;
                }
                int replace = edits[i - 1][j - 1] + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
                edits[i][j] = Math.min(replace, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
                if (i > 1
                        && j > 1
                        && from.charAt(i - 1) == to.charAt(j - 2)
                        && from.charAt(i - 2) == to.charAt(j - 1)) {
                    edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
                }
            }
        }
        return edits[from.length()][to.length()];
    }

    private static String lower(String word) {
        return word.toLowerCase(Locale.ROOT);
    }
}
