import type { Node } from "berth-api";
import { number, sum } from "../../model/format";
import { type Condition, conditionOf, CONDITIONS, countConditions, gpuMatches } from "../../model/gpus";
import { href, hrefWith } from "../../state/route";
import { Button } from "../../ui/Button";
import { SearchBox, Segments } from "../../ui/Filters";
import { Icon } from "../../ui/Icon";
import { Empty } from "../../ui/States";
import { useJobNames } from "./jobNames";
import { NodeGroup } from "./NodeGroup";

/** Beyond this many, tiles no longer give an overview. */
export const MAX_TILES = 128;

export function GpuBoard({ nodes, query }: { nodes: readonly Node[]; query: URLSearchParams }) {
  const jobNames = useJobNames(nodes);
  const show = query.get("show") ?? "";
  const search = query.get("q")?.trim() ?? "";
  const counts = countConditions(nodes);
  const total = sum(nodes, (node) => node.gpus.length);

  if (total === 0) {
    return (
      <div class="card">
        <Empty icon="chip" title="No node has a GPU">
          <p>
            <code>berth hardware</code> shows what a machine's probes find. Declare other cards under <code>gpus</code>{" "}
            in <code>config.yaml</code>, and restart the node. Jobs that need only CPUs run without them.
          </p>
          <Button href={href(["nodes"])}>See the nodes</Button>
        </Empty>
      </div>
    );
  }

  const groups = nodes
    .map((node) => ({
      node,
      gpus: node.gpus.filter(
        (gpu) => (!show || conditionOf(gpu, node) === show) && gpuMatches(gpu, node, search, jobNames),
      ),
    }))
    .filter(({ gpus }) => gpus.length > 0);
  const view = query.get("view") ?? (sum(groups, ({ gpus }) => gpus.length) > MAX_TILES ? "compact" : "tiles");
  const conditions = (Object.keys(CONDITIONS) as Condition[]).filter((name) => counts[name] > 0 || name === show);

  return (
    <>
      <div class="toolbar">
        <Segments
          label="GPUs by condition"
          choices={[
            { href: hrefWith({ show: "" }), current: !show, content: ["All GPUs ", <small>{number(total)}</small>] },
            ...conditions.map((name) => ({
              href: hrefWith({ show: name }),
              current: name === show,
              content: (
                <span class={`condition ${CONDITIONS[name].tone}`}>
                  <Icon name={CONDITIONS[name].icon} />
                  {CONDITIONS[name].label} <small>{number(counts[name])}</small>
                </span>
              ),
            })),
          ]}
        />
        <SearchBox label="Node, model, user or job" />
        <Segments
          label="Size"
          choices={[
            { href: hrefWith({ view: "tiles" }), current: view !== "compact", content: "Tiles" },
            { href: hrefWith({ view: "compact" }), current: view === "compact", content: "Compact" },
          ]}
        />
      </div>
      {groups.length === 0 ? (
        <div class="card">
          <Empty icon="search" title="No GPU matches">
            <Button href={href([])}>Show all GPUs</Button>
          </Empty>
        </div>
      ) : (
        <div class={`board ${view === "compact" ? "compact" : ""}`}>
          {groups.map(({ node, gpus }) => (
            <NodeGroup key={node.name} node={node} gpus={gpus} jobNames={jobNames} compact={view === "compact"} />
          ))}
        </div>
      )}
    </>
  );
}
