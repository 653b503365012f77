import type { Job } from "berth-api";
import { brief, count, number, ranges, size } from "../../model/format";
import { gpuDemand, jobStatus, kindOf, progressOf } from "../../model/jobs";
import { href } from "../../state/route";
import { Badge } from "../../ui/Badge";
import { describeTasks, TaskBar } from "../../ui/Meter";
import { Prose } from "../../ui/Prose";
import { Ago, Span } from "../../ui/Time";

export function JobHeadings({ isQueue }: { isQueue: boolean }) {
  const headings = {
    ...(isQueue && { place: "Place" }),
    title: "Job",
    state: "State",
    user: "User",
    demand: "Asks for",
    priority: "Priority",
    detail: "Progress or reason",
    time: "Time",
  };
  return Object.entries(headings).map(([column, heading]) => (
    <div key={column} role="columnheader" class={column}>
      {heading}
    </div>
  ));
}

export function JobCells({ job, isQueue }: { job: Job; isQueue: boolean }) {
  const kind = kindOf(job);
  const command = brief(job.command);
  const gpus = gpuDemand(job);
  const cpus = count(job.cpus, "CPU");
  const rest = [gpus && cpus, job.memoryMb > 0 && size(job.memoryMb)].filter(Boolean);
  return (
    <>
      {isQueue && (
        <div role="gridcell" class="place">
          {job.queuePosition > 0 && number(job.queuePosition)}
        </div>
      )}
      <div role="gridcell" class="title">
        <a href={href(["jobs", job.id])} tabIndex={-1} title={command}>
          <span>
            <span class="id">{job.id}</span> <b class="clip">{job.name || command}</b>
            {kind !== "plain" && <span class="tag">{kind}</span>}
          </span>
          {job.name && <code class="clip">{command}</code>}
        </a>
      </div>
      <div role="gridcell" class="state">
        <Badge status={jobStatus(job)} />
      </div>
      <div role="gridcell" class="user clip" title={job.user}>
        {job.user}
      </div>
      <div role="gridcell" class="demand">
        <span class="clip">
          {kind === "gang" && `${job.nodes} × `}
          {gpus || cpus}
        </span>
        <small class="clip">{rest.join(", ")}</small>
      </div>
      <div role="gridcell" class="priority">
        {job.priority}
      </div>
      <div role="gridcell" class="detail" title={job.reason}>
        <Detail job={job} />
      </div>
      <div role="gridcell" class="time">
        <Times job={job} />
      </div>
    </>
  );
}

function Detail({ job }: { job: Job }) {
  const tasks = progressOf(job);
  if (tasks && tasks.queued < tasks.total) {
    const explained = job.state === "QUEUED" || (kindOf(job) === "gang" && job.reason);
    return (
      <>
        <span class="clip">{explained ? job.reason : describeTasks(tasks)}</span>
        <TaskBar tasks={tasks} />
      </>
    );
  }
  const attempt = job.attempts.at(-1);
  const gpus = attempt?.gpuIndices.length ? `, GPU ${ranges(attempt.gpuIndices)}` : "";
  const again = attempt && attempt.number > 1 ? `, attempt ${attempt.number}` : "";
  return (
    <span class="two-lines">
      <Prose text={job.reason || (job.node && `on ${job.node}${gpus}${again}`)} />
    </span>
  );
}

function Times({ job: { state, submitTime, startTime, endTime } }: { job: Job }) {
  if (endTime) {
    return (
      <>
        <Ago time={endTime} />
        <small>{startTime ? ["ran ", <Span from={startTime} to={endTime} />] : "never ran"}</small>
      </>
    );
  }
  const since = state === "RUNNING" ? startTime : submitTime;
  return (
    <>
      <span>{since && <Span from={since} />}</span>
      <small>{state === "RUNNING" ? "running" : "in the queue"}</small>
    </>
  );
}
