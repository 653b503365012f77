import type { Node } from "berth-api";
import { number, sizeOf, sum } from "../../model/format";
import { Badge } from "../../ui/Badge";
import { Gauge } from "../../ui/Meter";

export function Leader() {
  return <Badge status={{ label: "Leader", tone: "info", icon: "star" }} />;
}

export function roleOf(node: Node): string {
  if (node.ad?.pool) return `pilot of ${node.ad.pool}`;
  return node.role === "both" ? "master and worker" : node.role;
}

/** How much of each resource is reserved. */
export function gaugesOf(node: Node) {
  const gpus = sum(node.gpus, (gpu) => gpu.reserved);
  const gauge = (part: number, whole: number, text = `${number(part, 2)} / ${number(whole, 2)}`) =>
    whole > 0 ? <Gauge text={text} value={part / whole} /> : "–";
  return {
    gpus: gauge(gpus, node.gpus.length),
    cpus: gauge(node.reservedCpus, node.cpus),
    memory: gauge(node.reservedMemoryMb, node.memoryMb, sizeOf(node.reservedMemoryMb, node.memoryMb)),
  };
}
