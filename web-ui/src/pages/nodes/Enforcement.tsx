import type { Node } from "berth-api";
import { Card, Facts } from "../../ui/Page";

const MEANS: Record<string, string> = {
  cgroup1: "By cgroups v1",
  cgroup2: "By cgroups v2",
  "job-object": "By a Job Object",
  watch: "By watching its processes",
  tracking: "By tracking its processes",
};

const by = (means: string | undefined) => (means ? (MEANS[means] ?? `By ${means}`) : "Not enforced");

export function Enforcement({ node: { enforcement, gpus } }: { node: Node }) {
  return (
    <Card title="Enforcement" aside={<small>How jobs are held to their grants</small>}>
      <Facts
        facts={[
          ["CPU", by(enforcement?.cpu)],
          ["Memory", by(enforcement?.memory)],
          ["Kill", by(enforcement?.kill)],
          ["GPUs", gpus.length > 0 && "Cooperative"],
        ]}
      />
    </Card>
  );
}
