package io.berth.scheduling.pools;

import com.google.common.collect.Sets;
import io.berth.api.v1.Pilot;
import io.berth.config.Durations;
import io.berth.scheduling.queue.Shape;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Notices the jobs whose pilots join and go without running anything. The pool's promise is then wrong in a way that no
 * template shows, and asking again at once would use up its allocation. Times are those of the leader's listening clock.
 */
public final class FutilePilots {
    private static final Duration FIRST_PAUSE = Duration.ofMinutes(5);
    private static final Duration LONGEST_PAUSE = Duration.ofHours(1);
    private static final int MOST_DOUBLINGS = 4;

    private record Streak(int pilots, long endOfPause) {}

    private final Map<String, Set<Shape>> expectedByPilot = new HashMap<>();
    private final Set<String> joined = new HashSet<>();
    private final Map<Shape, Streak> streaks = new HashMap<>();
    private long time;

    /** Replaces what the pilot was expected to run. */
    public void expect(String pilot, Set<Shape> shapes) {
        expectedByPilot.put(pilot, shapes.stream().map(Shape::atAnyTime).collect(Collectors.toSet()));
    }

    public void onRanAJob(String pilot) {
        Set<Shape> expected = expectedByPilot.remove(pilot);
        if (expected != null) {
            expected.forEach(streaks::remove);
        }
    }

    /** Whether no new pilot is to be started for such a job just now. */
    public boolean deter(Shape shape) {
        Streak streak = streaks.isEmpty() ? null : streaks.get(shape.atAnyTime());
        return streak != null && time < streak.endOfPause();
    }

    /** Present if they deter it. */
    Optional<String> describe(Shape shape) {
        return Optional.ofNullable(streaks.get(shape.atAnyTime()))
                .filter(streak -> deter(shape))
                .map(streak -> streak.pilots() + " in a row joined but ran no job; the next for this one is due in "
                        + Durations.format(Duration.ofMinutes(Duration.ofMillis(streak.endOfPause() - time - 1)
                                        .toMinutes()
                                + 1)));
    }

    void forgive() {
        streaks.clear();
    }

    void hear(List<Pilot> present, long now) {
        time = now;
        Set<String> names = present.stream().map(Pilot::getName).collect(Collectors.toSet());
        // Those that go together, or during a pause, do not each lengthen it.
        Sets.difference(joined, names).stream()
                .flatMap(pilot -> expectedByPilot.getOrDefault(pilot, Set.of()).stream())
                .filter(shape -> !deter(shape))
                .collect(Collectors.toSet())
                .forEach(this::lengthenStreak);
        joined.retainAll(names);
        expectedByPilot.keySet().retainAll(names);
        present.stream()
                .filter(pilot -> pilot.getStage() == Pilot.Stage.JOINED)
                .forEach(pilot -> joined.add(pilot.getName()));
        streaks.values().removeIf(streak -> time - streak.endOfPause() > LONGEST_PAUSE.toMillis());
    }

    /** The first may have been bad luck. */
    private void lengthenStreak(Shape shape) {
        int earlier = streaks.getOrDefault(shape, new Streak(0, 0)).pilots();
        long pauseMs = earlier == 0 ? 0 : FIRST_PAUSE.toMillis() << Math.min(earlier - 1, MOST_DOUBLINGS);
        streaks.put(shape, new Streak(earlier + 1, time + Math.min(pauseMs, LONGEST_PAUSE.toMillis())));
    }
}
