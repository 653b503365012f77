import { expect, test } from "@playwright/test";
import type { ActivitySample, Gpu, Job, Node } from "berth-api";
import { measuresOf } from "../../src/model/consumption";
import { conditionOf } from "../../src/model/gpus";
import { actionsOn, progressOf } from "../../src/model/jobs";
import { perMinute, timelineOf } from "../../src/pages/cluster/activity";

test("the actions follow from the job's state and the caller's rights", () => {
  const actions = (job: Partial<Job>, user = "ada", admin = false) =>
    actionsOn({ id: "1", owner: "ada", user: "bob", ...job } as Job, { user, admin, node: "" }).join();
  expect(actions({ state: "QUEUED" })).toBe("hold,priority,cancel");
  expect(actions({ state: "QUEUED", held: true })).toBe("release,priority,cancel");
  expect(actions({ state: "QUEUED", id: "1.2" })).toBe("cancel");
  expect(actions({ state: "RUNNING" })).toBe("cancel");
  expect(actions({ state: "RUNNING", tasks: { queued: 3 } as Job["tasks"] })).toBe("hold,priority,cancel");
  expect(actions({ state: "COMPLETED" })).toBe("");
  expect(actions({ state: "FAILED" }, "bob")).toBe("");
  expect(actions({ state: "FAILED" }, "bob", true)).toBe("retry");
});

test("a gang's progress is that of the ranks in its latest attempt", () => {
  const ended = { endTime: "2026-01-01T00:00:00Z" };
  const attempts = [
    { number: 1, ...ended, exitCode: 1 },
    { number: 2 },
    { number: 2, ...ended, exitCode: 0 },
    { number: 2, ...ended, signal: 9 },
  ];
  expect(progressOf({ state: "RUNNING", nodes: 3, attempts } as Job)).toEqual({
    total: 3,
    queued: 0,
    running: 1,
    completed: 1,
    failed: 1,
    cancelled: 0,
  });
  expect(progressOf({ state: "QUEUED", nodes: 3, attempts } as Job)).toBeUndefined();
});

test("a GPU is free only if its node takes work, and its holders decide where it has no condition", () => {
  const condition = (gpu: Partial<Gpu>, state: Node["state"]) =>
    conditionOf({ holders: [], ...gpu } as Gpu, { state } as Node);
  const holders = [{ job: "1", task: "1.0", user: "ada", share: 1 }];
  expect(condition({ condition: "FREE" }, "READY")).toBe("free");
  expect(condition({ condition: "FREE" }, "DRAINING")).toBe("closed");
  expect(condition({ condition: "IDLE", holders }, "DRAINING")).toBe("idle");
  expect(condition({ condition: "CONDITION_UNSPECIFIED", holders }, "READY")).toBe("busy");
});

test("a measure that was not taken is left out, and one that is 0 is shown", () => {
  expect(measuresOf(undefined)).toEqual([]);
  expect(measuresOf({ cpuSeconds: 0.42, meanGpuPercent: 0 })).toEqual([
    ["CPU time", "0.42s"],
    ["Mean GPU use", "0%"],
  ]);
  expect(measuresOf({ cpuSeconds: 7500, peakMemoryMb: 1536 })).toEqual([
    ["CPU time", "2h 5m"],
    ["Peak memory", "1.5 GiB"],
  ]);
});

test("throughput is summed over a minute, and a time without samples is a gap", () => {
  const samples = [0, 30, 60, 90, 600].map(
    (second, index) => ({ time: new Date(second * 1000).toISOString(), completedTasks: 2 ** index }) as ActivitySample,
  );
  const timeline = timelineOf({ samples, intervalSeconds: 30 });
  expect(timeline.times).toEqual([0, 30, 60, 90, 120, 600]);
  expect(perMinute(timeline, (sample) => sample.completedTasks)).toEqual([1, 3, 6, 12, null, 16]);
});
