import type { Node } from "berth-api";
import { count, number, percent, sum } from "../../model/format";
import { countConditions, isWithheld } from "../../model/gpus";
import { useQuery } from "../../state/query";
import { href } from "../../state/route";

export function Summary({ nodes }: { nodes: readonly Node[] }) {
  const waiting = useQuery("ListQueue", { states: ["QUEUED"], pageSize: 1 }, { follows: "jobs" }).data;
  const gpus = nodes.flatMap((node) => node.gpus);
  const measured = gpus.flatMap((gpu) => gpu.utilizationPercent ?? []);
  const reserved = sum(gpus, (gpu) => gpu.reserved);
  const withheld = gpus.filter(isWithheld).length;
  const ready = nodes.filter((node) => node.state === "READY").length;
  const next = waiting?.jobs.find((job) => job.queuePosition > 0);
  const cpus = sum(nodes, (node) => node.cpus);
  return (
    <section class="card summary" aria-label="Summary">
      <Figure
        label="Free GPUs"
        value={number(countConditions(nodes).free)}
        of={gpus.length}
        note={`${number(reserved, 2)} reserved${withheld > 0 ? `, ${number(withheld)} withheld` : ""}`}
        href={href([], { show: "free" })}
      />
      <Figure
        label="Real GPU use"
        value={measured.length > 0 ? percent(sum(measured, (use) => use / 100) / measured.length) : "–"}
        note={measured.length > 0 ? `mean of ${count(measured.length, "GPU")}` : "no GPU reports it"}
        href={href([], { show: "busy" })}
      />
      <Figure
        label="Running tasks"
        value={number(sum(nodes, (node) => node.runningTasks))}
        note={`on ${number(
          sum(nodes, (node) => node.reservedCpus),
          1,
        )} of ${count(cpus, "CPU")}`}
        href={href(["jobs"], { state: "running" })}
      />
      <Figure
        label="Waiting jobs"
        value={waiting ? number(waiting.total) : "–"}
        note={next ? `next: ${next.name || `job ${next.id}`}` : waiting ? "none is ready to start" : ""}
        href={href(["jobs"], { state: "queued" })}
      />
      <Figure
        label="Ready nodes"
        value={number(ready)}
        of={nodes.length}
        note={ready === nodes.length ? "none is closed" : `${nodes.length - ready} not taking work`}
        href={href(["nodes"])}
      />
    </section>
  );
}

function Figure(props: { label: string; value: string; of?: number; note: string; href: string }) {
  return (
    <a class="figure" href={props.href}>
      <span>{props.label}</span>
      <strong>
        {props.value}
        {props.of !== undefined && <small> of {number(props.of)}</small>}
      </strong>
      <small class="clip">{props.note}</small>
    </a>
  );
}
