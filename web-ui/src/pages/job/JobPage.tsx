import type { Job } from "berth-api";
import { sentence } from "../../model/format";
import { isOwn, isTask, jobStatus, kindOf, parentOf } from "../../model/jobs";
import { useCaller } from "../../state/link";
import { useQuery } from "../../state/query";
import { href } from "../../state/route";
import { Badge } from "../../ui/Badge";
import { Button } from "../../ui/Button";
import { Card, PageHeader } from "../../ui/Page";
import { Prose } from "../../ui/Prose";
import { Empty, Outdated, Pending } from "../../ui/States";
import { JobActions } from "../jobs/JobActions";
import { LogPanel } from "../log/LogPanel";
import { Attempts } from "./Attempts";
import { Dependencies } from "./Dependencies";
import { Consumption, Details, Resources } from "./Details";
import { Tasks } from "./Tasks";
import { Timeline } from "./Timeline";
import { Why } from "./Why";

const JOBS = { label: "Jobs", href: href(["jobs"]) };

export function JobPage({ id, query }: { id: string; query: URLSearchParams }) {
  const caller = useCaller();
  const read = useQuery("GetJob", { id }, { follows: { job: parentOf(id) } });
  const { data: job, error } = read;

  if (error?.code === "NOT_FOUND" || error?.code === "BAD_REQUEST") {
    return (
      <>
        <PageHeader title={`Job ${id}`} parents={[JOBS]} />
        <Empty icon="question" title="There is no such job">
          <p>
            <Prose text={sentence(error.message)} />
          </p>
          <Button href={href(["jobs"], { state: "all" })}>See all jobs</Button>
        </Empty>
      </>
    );
  }
  if (!job) return <Pending error={error} />;

  const own = isOwn(job, caller);
  const whole = { label: `Job ${parentOf(id)}`, href: href(["jobs", parentOf(id)]) };
  return (
    <>
      <PageHeader
        title={job.name || `Job ${job.id}`}
        parents={isTask(job) ? [JOBS, whole] : [JOBS]}
        beside={[job.name && <span class="id">{job.id}</span>, <Badge status={jobStatus(job)} />]}
      >
        {own && (
          <Button icon="copy" href={href(["submit"], { from: parentOf(id) })}>
            {isTask(job) ? "Run the whole job again" : "Run again"}
          </Button>
        )}
        <JobActions jobs={[job]} />
      </PageHeader>
      <Outdated query={read} />
      <div class="columns">
        <div class="stack">
          <pre class="command prompt" aria-label="Command">
            {job.command}
          </pre>
          <Why job={job} />
          {kindOf(job) === "array" && <Tasks job={job} />}
          {own ? <LogPanel job={job} query={query} /> : <PrivateLog job={job} />}
          {kindOf(job) === "gang" && <Tasks job={job} />}
          {kindOf(job) !== "array" && job.attempts.length > 0 && <Attempts job={job} withLogs={own} />}
        </div>
        <div class="stack">
          <Timeline job={job} />
          <Resources job={job} />
          <Consumption job={job} />
          <Dependencies job={job} />
          <Details job={job} />
        </div>
      </div>
    </>
  );
}

function PrivateLog({ job }: { job: Job }) {
  return (
    <Card title="Log">
      <Empty icon="lock" title="This log is private">
        <p>Only {job.owner} and admins can read it.</p>
      </Empty>
    </Card>
  );
}
