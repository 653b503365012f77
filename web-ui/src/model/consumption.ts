import type { Consumption } from "berth-api";
import { duration, number, size } from "./format";

/** Each measure under its name. One that the node could not take is left out, and never shown as 0. */
export function measuresOf({ cpuSeconds, peakMemoryMb, meanGpuPercent }: Consumption = {}): [string, string][] {
  const measures: [string, string][] = [];
  if (cpuSeconds !== undefined) {
    measures.push(["CPU time", cpuSeconds < 60 ? `${number(cpuSeconds, 2)}s` : duration(cpuSeconds)]);
  }
  if (peakMemoryMb !== undefined) measures.push(["Peak memory", size(peakMemoryMb)]);
  if (meanGpuPercent !== undefined) measures.push(["Mean GPU use", `${meanGpuPercent}%`]);
  return measures;
}
