import type { Node } from "berth-api";
import { Fragment } from "preact";
import { number } from "../../model/format";
import { CONDITIONS, countConditions, describeGpus } from "../../model/gpus";
import { LEADER, nodeStatus, roleOf } from "../../model/nodes";
import { nodes } from "../../state/cluster";
import { href } from "../../state/route";
import { useStore } from "../../state/store";
import { Badge } from "../../ui/Badge";
import { Button } from "../../ui/Button";
import { SearchBox } from "../../ui/Filters";
import { NodeLink } from "../../ui/Links";
import { PageHeader, Table } from "../../ui/Page";
import { Empty, Pending } from "../../ui/States";
import { gaugesOf } from "./gauges";
import { NodeActions } from "./NodeActions";

export function NodesPage({ query }: { query: URLSearchParams }) {
  const words = (query.get("q") ?? "").toLowerCase().split(/\s+/);
  const shown = useStore(nodes)?.filter((node) => {
    const labels = Object.entries(node.ad?.labels ?? {}).map((label) => label.join("="));
    const text = [node.name, roleOf(node), node.state, describeGpus(node.gpus), ...labels].join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  });
  return (
    <>
      <PageHeader title="Nodes">
        <SearchBox label="Name, state, model or label" />
      </PageHeader>
      <div class="card">
        {!shown ? (
          <Pending />
        ) : shown.length === 0 ? (
          <Empty icon="search" title="No node matches">
            <Button href={href(["nodes"])}>Show all nodes</Button>
          </Empty>
        ) : (
          <Table
            headings={[
              "Node",
              "State",
              "Cards",
              "GPUs reserved",
              "CPUs reserved",
              "Memory reserved",
              "#Load",
              "#Tasks",
              "",
            ]}
          >
            {shown.map((node) => (
              <Row key={node.name} node={node} />
            ))}
          </Table>
        )}
      </div>
      <p class="footnote">
        To add a machine, run <code>berth nodes invite</code> on a master and <code>berth setup --join</code> on the new
        one.
      </p>
    </>
  );
}

function Row({ node }: { node: Node }) {
  const { gpus, cpus, memory } = gaugesOf(node);
  const conditions = countConditions([node]);
  return (
    <tr>
      <td>
        <b>
          <NodeLink name={node.name} />
        </b>{" "}
        {node.leader && <Badge status={LEADER} />}
        <small>{roleOf(node)}</small>
      </td>
      <td class="prose">
        <Badge status={nodeStatus(node)} />
        <small>{node.reason}</small>
      </td>
      <td class="prose">
        {describeGpus(node.gpus) || "–"}
        {(["sick", "outsider", "idle"] as const)
          .filter((name) => conditions[name] > 0)
          .map((name) => (
            <Fragment key={name}>
              {" "}
              <Badge status={{ ...CONDITIONS[name], label: `${conditions[name]} ${name}` }} />
            </Fragment>
          ))}
      </td>
      <td>{gpus}</td>
      <td>{cpus}</td>
      <td>{memory}</td>
      <td class="numeric">{node.loadAverage === undefined ? "–" : number(node.loadAverage, 1)}</td>
      <td class="numeric">{number(node.runningTasks)}</td>
      <td>
        <div class="actions">
          <NodeActions node={node} />
        </div>
      </td>
    </tr>
  );
}
