import type { Node } from "berth-api";
import { number, sizeOf, sum } from "../../model/format";
import { Gauge } from "../../ui/Meter";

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
