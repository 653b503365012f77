import type { Gpu, Node } from "berth-api";
import { number, sizeOf } from "../../model/format";
import { describeGpus } from "../../model/gpus";
import { nodeStatus } from "../../model/nodes";
import { Badge } from "../../ui/Badge";
import { NodeLink } from "../../ui/Links";
import { Gpus } from "./Gpus";

interface Props {
  node: Node;
  gpus: Gpu[];
  jobNames: ReadonlyMap<string, string>;
  compact: boolean;
}

export function NodeGroup(props: Props) {
  const { node, gpus, compact } = props;
  return (
    <section class="card node-group" aria-label={node.name} style={{ "--gpus": gpus.length }}>
      <header>
        <h2>
          <NodeLink name={node.name} />
        </h2>
        {node.ad?.pool && (
          <span class="tag" title={`A pilot of the pool ${node.ad.pool}`}>
            pilot
          </span>
        )}
        {node.state !== "READY" && <Badge status={nodeStatus(node)} />}
        <span class="clip" title={node.reason}>
          {node.reason || describeGpus(node.gpus)}
        </span>
        {!compact && (
          <small>
            {number(node.reservedCpus, 1)} / {number(node.cpus, 1)} CPUs ·{" "}
            {sizeOf(node.reservedMemoryMb, node.memoryMb)}
          </small>
        )}
      </header>
      <Gpus {...props} />
    </section>
  );
}
