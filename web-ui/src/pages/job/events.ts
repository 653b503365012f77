import type { Attempt, Job } from "berth-api";
import { count, instant } from "../../model/format";
import { attemptStatus, jobStatus, kindOf } from "../../model/jobs";
import type { Status } from "../../model/status";

/** Of a job with more, the earlier ones are left to the table of attempts. */
const MAX_ATTEMPTS = 4;

export interface JobEvent extends Status {
  time: string;
  detail?: string;
}

/** What has happened to a job, in order. */
export function eventsOf(job: Job): JobEvent[] {
  const events: JobEvent[] = [];
  const add = (time: string | undefined, status: Status, detail?: string) => {
    if (time) events.push({ ...status, time, detail });
  };
  const started = (label: string): Status => ({ label, tone: "info", icon: "play" });

  add(job.submitTime, { label: "Submitted", tone: "neutral", icon: "plus" }, `by ${job.owner}`);
  if (kindOf(job) === "plain") {
    for (const attempt of job.attempts.slice(-MAX_ATTEMPTS)) {
      const name = `Attempt ${attempt.number}`;
      add(attempt.startTime, started(job.attempts.length > 1 ? `${name} started` : "Started"), `on ${attempt.node}`);
      if (!endedTheJob(attempt, job))
        add(attempt.endTime, { ...attemptStatus(attempt), label: `${name}:` }, attempt.outcome);
    }
  } else {
    add(
      job.startTime,
      started(job.array ? "First task started" : "Started"),
      job.array ? "" : `on ${count(job.nodes, "node")}`,
    );
  }
  add(job.endTime, jobStatus(job));
  return events;
}

/** As opposed to a job that was cancelled later, while it waited for a retry. */
function endedTheJob(attempt: Attempt, job: Job): boolean {
  if (attempt !== job.attempts.at(-1) || !attempt.endTime || !job.endTime) return false;
  return instant(job.endTime) - instant(attempt.endTime) < 2_000;
}
