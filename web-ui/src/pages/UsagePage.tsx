import type { Usage } from "berth-api";
import { number } from "../model/format";
import { useCaller } from "../state/link";
import { useQuery } from "../state/query";
import { href } from "../state/route";
import { Button } from "../ui/Button";
import { UserLink } from "../ui/Links";
import { Gauge } from "../ui/Meter";
import { PageHeader, Table } from "../ui/Page";
import { Empty, Outdated, Pending } from "../ui/States";

const HEADINGS = [
  "User",
  "Recent hours",
  "#Penalty",
  "#GPUs now",
  "#Tasks now",
  "#Waiting jobs",
  "#GPU hours",
  "#CPU hours",
];

export function UsagePage() {
  const query = useQuery("ListUsage", {}, { follows: "jobs" });
  const users = query.data?.users.toSorted((a, b) => b.recentHours - a.recentHours);
  return (
    <>
      <PageHeader title="Usage" />
      <Outdated query={query} />
      <div class="card">
        {!users ? (
          <Pending error={query.error} />
        ) : users.length === 0 ? (
          <Empty icon="bars" title="Nobody has run anything yet">
            <p>Each user's GPU and CPU hours appear here with their first job.</p>
            <Button href={href(["submit"])}>Submit a job</Button>
          </Empty>
        ) : (
          <Table headings={HEADINGS}>
            {users.map((usage) => (
              <Row key={usage.user} usage={usage} most={users[0]?.recentHours ?? 0} />
            ))}
          </Table>
        )}
      </div>
      <p class="footnote">
        Hours are those reserved, whether used or not. Recent hours fade with age and make the penalty, which is added
        to the priority of the user's waiting jobs. Lower runs first.
      </p>
    </>
  );
}

function Row({ usage, most }: { usage: Usage; most: number }) {
  const hours = (value: number) => number(value, value < 10 ? 2 : 0);
  const capped = (value: number, cap?: number) => number(value, 2) + (cap === undefined ? "" : ` of ${number(cap)}`);
  return (
    <tr>
      <td>
        <b>
          <UserLink user={usage.user} />
        </b>{" "}
        {usage.user === useCaller().user && <span class="tag">you</span>}
      </td>
      <td class="share">
        <Gauge text={hours(usage.recentHours)} value={usage.recentHours / most} />
      </td>
      <td class="numeric">+{usage.penalty.toFixed(1)}</td>
      <td class="numeric">{capped(usage.runningGpus, usage.maxRunningGpus)}</td>
      <td class="numeric">{capped(usage.runningTasks, usage.maxRunningTasks)}</td>
      <td class="numeric">{number(usage.waitingJobs)}</td>
      <td class="numeric">{hours(usage.gpuHours)}</td>
      <td class="numeric">{hours(usage.cpuHours)}</td>
    </tr>
  );
}
