import type { Job } from "berth-api";
import { measuresOf } from "../../model/consumption";
import { count, duration, number, ranges, size } from "../../model/format";
import { gpuDemand, kindOf } from "../../model/jobs";
import { href } from "../../state/route";
import { NodeLink, UserLink } from "../../ui/Links";
import { Card, Facts } from "../../ui/Page";

const code = (text: string) => text && <code>{text}</code>;

export function Resources({ job }: { job: Job }) {
  const kind = kindOf(job);
  const indices = kind === "plain" ? job.attempts.at(-1)?.gpuIndices : undefined;
  return (
    <Card title="Resources" aside={kind !== "plain" && <small>for each {kind === "gang" ? "node" : "task"}</small>}>
      <Facts
        facts={[
          ["Nodes", kind === "gang" && count(job.nodes, "node")],
          ["GPUs", gpuDemand(job) || "None"],
          ["GPU model", job.gpuModel],
          ["CPUs", number(job.cpus)],
          ["Memory", job.memoryMb > 0 ? size(job.memoryMb) : "Not reserved"],
          ["Walltime", job.walltimeSeconds > 0 ? duration(job.walltimeSeconds, 4) : "No limit"],
          ["Exclusive", job.exclusive && "The whole node"],
          ["Requires", code(job.require)],
          ["Prefers", code(job.prefer)],
          [
            "Placed on",
            kind === "plain" &&
              job.node && [<NodeLink name={job.node} />, indices?.length ? `, GPU ${ranges(indices)}` : ""],
          ],
        ]}
      />
    </Card>
  );
}

export function Consumption({ job }: { job: Job }) {
  const measures = measuresOf(job.used);
  if (measures.length === 0) return null;
  return (
    <Card title="Used" aside={kindOf(job) === "gang" && <small>by all nodes together</small>}>
      <Facts facts={measures} />
    </Card>
  );
}

export function Details({ job }: { job: Job }) {
  return (
    <Card title="Details">
      <Facts
        facts={[
          ["User", <UserLink user={job.user} />],
          ["Owner", job.owner !== job.user && job.owner],
          ["Priority", job.priority],
          ["Retries", job.retries],
          ["Indices", job.array],
          ["Directory", code(job.cwd)],
          ["Output", code(job.output)],
          ["Schedule", job.schedule && <a href={href(["schedules"])}>{job.schedule}</a>],
        ]}
      />
    </Card>
  );
}
