import type { Node } from "berth-api";
import type { Status } from "./status";

export const LEADER: Status = { label: "Leader", tone: "info", icon: "star" };

export function nodeStatus(node: Node): Status {
  switch (node.state) {
    case "READY":
      return { label: "Ready", tone: "good", icon: "check" };
    case "DRAINING":
      return { label: "Draining", tone: "warn", icon: "pause" };
    case "BLOCKED":
      return { label: "Blocked", tone: "bad", icon: "ban" };
    default:
      return { label: "Unreachable", tone: "bad", icon: "alert" };
  }
}

export function roleOf(node: Node): string {
  if (node.ad?.pool) return `pilot of ${node.ad.pool}`;
  return node.role === "both" ? "master and worker" : node.role;
}
