import type { Attempt, ExplanationVerdict, Job, TaskCounts } from "berth-api";
import type { Caller } from "../api/session";
import { count, size } from "./format";
import type { Status } from "./status";

export type JobAction = "hold" | "release" | "priority" | "retry" | "cancel";

export const VERDICTS: Record<ExplanationVerdict, Status> = {
  VERDICT_UNSPECIFIED: { label: "Waiting", tone: "neutral", icon: "clock" },
  NOT_WAITING: { label: "Can start now", tone: "good", icon: "check" },
  BUSY: { label: "Waits for room", tone: "info", icon: "clock" },
  NEVER_FITS: { label: "Fits no node", tone: "bad", icon: "alert" },
  HELD: { label: "Held", tone: "warn", icon: "pause" },
  DEPENDENCY: { label: "Waits for other jobs", tone: "info", icon: "link" },
  DELAYED: { label: "Delayed", tone: "info", icon: "clock" },
  CAPPED: { label: "At a cap", tone: "warn", icon: "alert" },
};

export function jobStatus(job: Job): Status {
  switch (job.state) {
    case "RUNNING":
      return { label: "Running", tone: "info", icon: "play" };
    case "COMPLETED":
      return { label: "Completed", tone: "good", icon: "check" };
    case "FAILED":
      return { label: job.timedOut ? "Timed out" : "Failed", tone: "bad", icon: "cross" };
    case "CANCELLED":
      return { label: "Cancelled", tone: "neutral", icon: "ban" };
    default:
      return job.held ? VERDICTS.HELD : { label: "Queued", tone: "neutral", icon: "clock" };
  }
}

export function attemptStatus(attempt: Attempt): Status {
  if (!attempt.endTime) return { label: "Running", tone: "info", icon: "play" };
  if (attempt.exitCode === 0) return { label: "Exit 0", tone: "good", icon: "check" };
  if (attempt.exitCode !== undefined) return { label: `Exit ${attempt.exitCode}`, tone: "bad", icon: "cross" };
  return { label: attempt.signal === undefined ? "Ended" : `Signal ${attempt.signal}`, tone: "warn", icon: "ban" };
}

export function hasEnded(job: Job): boolean {
  return job.state !== "QUEUED" && job.state !== "RUNNING";
}

/** The job of an id that may be JOB.INDEX. */
export function parentOf(id: string): string {
  return id.replace(/\..*/, "");
}

export function indexOf(taskId: string): string {
  return taskId.replace(/.*\./, "");
}

export function isTask(job: Job): boolean {
  return job.id.includes(".");
}

export function kindOf(job: Job): "array" | "gang" | "plain" {
  if (job.array) return "array";
  return job.nodes > 0 ? "gang" : "plain";
}

/** An array's counts, or those of the ranks in a gang's latest attempt. */
export function progressOf(job: Job): TaskCounts | undefined {
  if (kindOf(job) !== "gang" || job.state === "QUEUED") return job.tasks;
  const latest = job.attempts.reduce((highest, attempt) => Math.max(highest, attempt.number), 0);
  const ranks = job.attempts.filter((attempt) => attempt.number === latest);
  const running = ranks.filter((rank) => !rank.endTime).length;
  const completed = ranks.filter((rank) => rank.exitCode === 0).length;
  const rest = ranks.length - running - completed;
  const cancelled = job.state === "CANCELLED" ? rest : 0;
  return {
    total: job.nodes,
    queued: job.nodes - ranks.length,
    running,
    completed,
    failed: rest - cancelled,
    cancelled,
  };
}

export function isOwn(item: { owner: string }, caller: Caller): boolean {
  return caller.admin || item.owner === caller.user;
}

/** What this caller may do to the job as it is now. */
export function actionsOn(job: Job, caller: Caller): JobAction[] {
  if (!isOwn(job, caller) || job.state === "COMPLETED") return [];
  if (hasEnded(job)) return ["retry"];
  const waits = job.state === "QUEUED" || (job.tasks?.queued ?? 0) > 0;
  if (isTask(job) || !(waits || job.held)) return ["cancel"];
  return [job.held ? "release" : "hold", "priority", "cancel"];
}

/** Of each task. Empty for a job that takes no GPU. */
export function gpuDemand(job: Job): string {
  if (job.gpuSlot) return "1 GPU slot";
  if (job.gpuMemoryMb > 0) return `${size(job.gpuMemoryMb)} of a GPU`;
  return job.gpus > 0 ? count(job.gpus, "GPU") : "";
}
