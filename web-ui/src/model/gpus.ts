import type { Gpu, Node } from "berth-api";
import type { Status } from "./status";

export const CONDITIONS = {
  busy: { label: "Busy", tone: "info", icon: "play" },
  free: { label: "Free", tone: "good", icon: "circle" },
  idle: { label: "Idle", tone: "warn", icon: "pause" },
  outsider: { label: "Outsider", tone: "alien", icon: "question" },
  sick: { label: "Sick", tone: "bad", icon: "alert" },
  closed: { label: "Closed", tone: "neutral", icon: "ban" },
} satisfies Record<string, Status>;

export type Condition = keyof typeof CONDITIONS;

export function conditionOf(gpu: Gpu, node: Node): Condition {
  if (gpu.condition === "SICK") return "sick";
  if (gpu.condition === "IDLE") return "idle";
  if (gpu.condition === "OUTSIDER") return "outsider";
  if (gpu.holders.length > 0) return "busy";
  // Nobody holds it, but nobody can have it either.
  return node.state === "READY" ? "free" : "closed";
}

/** It takes no new job, and its reason says why. */
export function isWithheld(gpu: Gpu): boolean {
  return gpu.condition === "SICK" || gpu.condition === "OUTSIDER";
}

export function countConditions(nodes: readonly Node[]): Record<Condition, number> {
  const counts = { busy: 0, free: 0, idle: 0, outsider: 0, sick: 0, closed: 0 };
  for (const node of nodes) for (const gpu of node.gpus) counts[conditionOf(gpu, node)]++;
  return counts;
}

export function modelOf(gpu: Gpu): string {
  return gpu.model.replace(/^NVIDIA (GeForce )?|^Unknown$/, "") || `${gpu.vendor} GPU`;
}

/** As in "4 × A100, 2 × T4". */
export function describeGpus(gpus: readonly Gpu[]): string {
  const counts = new Map<string, number>();
  for (const model of gpus.map(modelOf)) counts.set(model, (counts.get(model) ?? 0) + 1);
  return [...counts].map(([model, count]) => `${count} × ${model}`).join(", ");
}

/** Whether each word is the id of a holder's job, or part of the node's, the model's, a holder's or its job's name. */
export function gpuMatches(gpu: Gpu, node: Node, search: string, jobNames: ReadonlyMap<string, string>): boolean {
  if (!search) return true;
  const holders = gpu.holders.flatMap((holder) => [holder.user, jobNames.get(holder.job)]);
  const text = [node.name, gpu.vendor, gpu.model, ...holders].join(" ").toLowerCase();
  const words = search.toLowerCase().split(/\s+/);
  return words.every((word) => text.includes(word) || gpu.holders.some((holder) => holder.job === word));
}
