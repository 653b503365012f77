import type { TaskCounts } from "berth-api";
import { number } from "../model/format";

const width = (fraction: number) => ({ width: `${Math.min(1, fraction || 0) * 100}%` });

/** A bar that repeats a figure written beside it. `behind` is a second, paler amount. */
export function Meter({ value, behind }: { value: number; behind?: number }) {
  return (
    <span class="meter" aria-hidden="true">
      {behind !== undefined && <i class="behind" style={width(behind)} />}
      <i style={width(value)} />
    </span>
  );
}

/** An amount in words, over its bar. */
export function Gauge({ text, value }: { text: string; value: number }) {
  return (
    <span class="gauge">
      {text}
      <Meter value={value} />
    </span>
  );
}

export function TaskBar({ tasks }: { tasks: TaskCounts }) {
  return (
    <span class="task-bar" aria-hidden="true">
      <i class="good" style={width(tasks.completed / tasks.total)} />
      <i class="bad" style={width(tasks.failed / tasks.total)} />
      <i class="neutral" style={width(tasks.cancelled / tasks.total)} />
      <i class="info" style={width(tasks.running / tasks.total)} />
    </span>
  );
}

export function describeTasks(tasks: TaskCounts): string {
  const others = (["running", "failed", "cancelled"] as const).filter((state) => tasks[state] > 0);
  const done = `${number(tasks.completed)} of ${number(tasks.total)} done`;
  return [done, ...others.map((state) => `${number(tasks[state])} ${state}`)].join(", ");
}
