import type { Pilot } from "berth-api";
import { number } from "../../model/format";
import { describeGpus } from "../../model/gpus";
import { STAGES } from "../../model/pools";
import { nodes } from "../../state/cluster";
import { useStore } from "../../state/store";
import { Badge } from "../../ui/Badge";
import { NodeLink } from "../../ui/Links";
import { Table } from "../../ui/Page";
import { Ago } from "../../ui/Time";

export function Pilots({ pilots }: { pilots: readonly Pilot[] }) {
  const joined = new Map(useStore(nodes)?.map((node) => [node.name, node]));
  return (
    <div class="pilots">
      <Table headings={["Pilot", "Stage", "Batch id", "Submitted", "Cards", "#Tasks"]}>
        {pilots.map(({ name, stage, batchId, submitTime }) => {
          const node = joined.get(name);
          return (
            <tr key={name}>
              <td>
                <b>{node ? <NodeLink name={name} /> : name}</b>
              </td>
              <td>
                <Badge status={STAGES[stage]} />
              </td>
              <td>{batchId ? <code>{batchId}</code> : "–"}</td>
              <td>{submitTime ? <Ago time={submitTime} /> : "–"}</td>
              <td class="prose">{describeGpus(node?.gpus ?? []) || "–"}</td>
              <td class="numeric">{node ? number(node.runningTasks) : "–"}</td>
            </tr>
          );
        })}
      </Table>
    </div>
  );
}
