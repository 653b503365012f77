import type { Activity, ActivitySample } from "berth-api";
import { instant, sum } from "../../model/format";

export interface Timeline {
  /** In Unix seconds. */
  times: number[];
  /** Null stands for a time without samples, which must show as a gap and not as a line across it. */
  samples: (ActivitySample | null)[];
}

export function timelineOf({ samples, intervalSeconds }: Activity): Timeline {
  const timeline: Timeline = { times: [], samples: [] };
  for (const sample of samples) {
    if (!sample.time) continue;
    const time = instant(sample.time) / 1000;
    const last = timeline.times.at(-1);
    if (last !== undefined && time - last > 2.5 * intervalSeconds) {
      timeline.times.push(last + intervalSeconds);
      timeline.samples.push(null);
    }
    timeline.times.push(time);
    timeline.samples.push(sample);
  }
  return timeline;
}

/** At each sample, the total over the minute that ends with it. */
export function perMinute({ times, samples }: Timeline, amount: (sample: ActivitySample) => number): (number | null)[] {
  let first = 0;
  return times.map((time, index) => {
    // Samples come a little early or late, and the one of a minute ago must stay out either way.
    while ((times[first] ?? time) < time - 59) first++;
    return samples[index] ? sum(samples.slice(first, index + 1), (sample) => (sample ? amount(sample) : 0)) : null;
  });
}
