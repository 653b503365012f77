import type { Ad, Node } from "berth-api";
import { useMemo } from "preact/hooks";
import { number, ranges, sentence } from "../../model/format";
import { conditionOf, CONDITIONS, describeGpus, isWithheld } from "../../model/gpus";
import { LEADER, nodeStatus, roleOf } from "../../model/nodes";
import { nodes } from "../../state/cluster";
import { href } from "../../state/route";
import { useStore } from "../../state/store";
import { Badge } from "../../ui/Badge";
import { Button } from "../../ui/Button";
import { Card, Facts, PageHeader } from "../../ui/Page";
import { Empty, Note, Pending } from "../../ui/States";
import { Ago } from "../../ui/Time";
import { MAX_TILES } from "../cluster/GpuBoard";
import { Gpus } from "../cluster/Gpus";
import { useJobNames } from "../cluster/jobNames";
import { Enforcement } from "./Enforcement";
import { gaugesOf } from "./gauges";
import { NodeActions } from "./NodeActions";

export function NodePage({ name }: { name: string }) {
  const all = useStore(nodes);
  const node = all?.find((candidate) => candidate.name === name);
  return (
    <>
      <PageHeader
        title={name}
        parents={[{ label: "Nodes", href: href(["nodes"]) }]}
        beside={node && [<Badge status={nodeStatus(node)} />, node.leader && <Badge status={LEADER} />]}
      >
        {node && <NodeActions node={node} />}
      </PageHeader>
      {!all && <Pending />}
      {all && !node && (
        <Empty icon="question" title="The cluster has no such node now">
          <p>A pilot is a node only until it leaves its pool.</p>
          <Button href={href(["nodes"])}>See the nodes</Button>
        </Empty>
      )}
      {node && <Body node={node} />}
    </>
  );
}

function Body({ node }: { node: Node }) {
  const jobNames = useJobNames(useMemo(() => [node], [node]));
  const { gpus, cpus, memory } = gaugesOf(node);
  return (
    <>
      {node.reason && <Note tone="warn">{sentence(node.reason)}</Note>}
      {node.gpus.length > 0 && (
        <Card title="GPUs" aside={<small>{describeGpus(node.gpus)}</small>}>
          <Withheld node={node} />
          <div class="card-body">
            <Gpus node={node} gpus={node.gpus} jobNames={jobNames} compact={node.gpus.length > MAX_TILES} />
          </div>
        </Card>
      )}
      <div class="columns">
        <Card title="Ad" aside={<small>What a requirement sees</small>}>
          {node.ad ? <AdFields ad={node.ad} /> : <p class="card-body muted">It has none, since it runs no jobs.</p>}
        </Card>
        <div class="stack">
          <Card title="Health">
            <Facts
              facts={[
                ["Role", node.ad?.pool ? <a href={href(["pools"])}>{roleOf(node)}</a> : roleOf(node)],
                ["Sampled", node.ad && <Ago time={new Date(Number(node.ad.timestamp) * 1000).toISOString()} />],
                ["Running tasks", node.runningTasks],
                ["Load", node.loadAverage !== undefined && number(node.loadAverage, 2)],
                ["GPUs held", gpus],
                ["CPUs held", cpus],
                ["Memory held", memory],
              ]}
            />
          </Card>
          {node.ad && <Enforcement node={node} />}
        </div>
      </div>
    </>
  );
}

/** A tile has room for only the beginning of a reason. Cards that share one are named together. */
function Withheld({ node }: { node: Node }) {
  const withheld = node.gpus.filter(isWithheld);
  const examples = new Map(withheld.map((gpu) => [gpu.reason, gpu]));
  return [...examples].map(([reason, example]) => {
    const indices = withheld.filter((gpu) => gpu.reason === reason).map((gpu) => gpu.index);
    return (
      <Note key={reason} tone={CONDITIONS[conditionOf(example, node)].tone}>
        {sentence(`${indices.length > 1 ? "Each of the GPUs" : "GPU"} ${ranges(indices)} is withheld: ${reason}`)}
      </Note>
    );
  });
}

/** Each as a requirement would write it. */
function AdFields({ ad }: { ad: Ad }) {
  const fields = Object.entries({ ...ad, timestamp: Number(ad.timestamp) });
  return (
    <div class="ad">
      <Facts
        facts={fields.map(([name, value]) => [
          `ad.${name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)}`,
          JSON.stringify(value, null, 1)
            .replace(/(?<=[[{])\n *|\n *(?=[\]}])/g, "")
            .replace(/\n */g, " "),
        ])}
      />
    </div>
  );
}
