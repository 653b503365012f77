package io.berth.scheduling.explain;

import io.berth.api.v1.Explanation.Verdict;

/** The one thing that most keeps a job from starting. */
public record Obstacle(Verdict verdict, String sentence) {}
