import type { Job } from "berth-api";
import { number } from "../../model/format";
import { jobStatus } from "../../model/jobs";
import { useQuery } from "../../state/query";
import { readJobs } from "../../state/wholePages";
import { Badge } from "../../ui/Badge";
import { JobLink } from "../../ui/Links";
import { Card } from "../../ui/Page";

const MAX_SHOWN = 50;

export function Dependencies({ job }: { job: Job }) {
  const all = [...new Set([...job.after, ...job.afterAny])];
  const ids = all.slice(0, MAX_SHOWN);
  const { data } = useQuery("ListJobs", ids.length > 0 ? { ids, pageSize: MAX_SHOWN } : undefined, {
    follows: "jobs",
    read: readJobs,
  });
  if (ids.length === 0) return null;
  return (
    <Card
      title="Runs after"
      aside={all.length > ids.length && <small>{`${ids.length} of ${number(all.length)}`}</small>}
    >
      <ul class="items">
        {ids.map((id) => {
          const parent = data?.jobs.find((candidate) => candidate.id === id);
          return (
            <li key={id}>
              <p>
                <span class="clip">
                  <JobLink id={id} /> {parent?.name}
                </span>
                <small>{job.after.includes(id) ? "must complete" : "must end, in any way"}</small>
              </p>
              {parent ? <Badge status={jobStatus(parent)} /> : data && <small>no longer in history</small>}
            </li>
          );
        })}
      </ul>
    </Card>
  );
}
