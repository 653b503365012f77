import type { PilotStage, Pool, PoolState } from "berth-api";
import { count, duration, size } from "./format";
import type { Status } from "./status";

export const POOL_STATES: Record<PoolState, Status> = {
  POOL_STATE_UNSPECIFIED: { label: "Unknown", tone: "neutral", icon: "question" },
  ACTIVE: { label: "Active", tone: "good", icon: "check" },
  BACKING_OFF: { label: "Backing off", tone: "warn", icon: "retry" },
  PAUSED: { label: "Paused", tone: "bad", icon: "pause" },
  SILENT: { label: "Silent", tone: "bad", icon: "alert" },
};

export const STAGES: Record<PilotStage, Status> = {
  STAGE_UNSPECIFIED: { label: "Unknown", tone: "neutral", icon: "question" },
  SUBMITTING: { label: "Submitting", tone: "neutral", icon: "up" },
  WAITING: { label: "Waiting", tone: "neutral", icon: "clock" },
  STARTING: { label: "Starting", tone: "info", icon: "play" },
  JOINED: { label: "Joined", tone: "good", icon: "check" },
  LEAVING: { label: "Leaving", tone: "neutral", icon: "exit" },
};

const KINDS: Record<string, string> = { slurm: "Slurm", pbs: "PBS", torque: "Torque", ssh: "SSH" };

export function batchSystemOf(pool: Pool): string {
  return KINDS[pool.kind] ?? pool.kind;
}

/** As in "8 CPUs, 32 GiB, 1 GPU, 4h". What the pool leaves to each machine is left out. */
export function describePilotSize({ cpus, memoryMb, gpus, walltimeSeconds }: Pool): string {
  return [
    cpus && count(cpus, "CPU"),
    memoryMb && size(memoryMb),
    gpus && count(gpus, "GPU"),
    walltimeSeconds && duration(walltimeSeconds, 4),
  ]
    .filter(Boolean)
    .join(", ");
}
