import type { Job } from "berth-api";
import { ApiError, asApiError } from "../../api/errors";
import { count } from "../../model/format";
import { type JobAction, parentOf } from "../../model/jobs";
import { changedJobs } from "../../state/cluster";
import { call } from "../../state/link";
import { toast } from "../../ui/Toasts";

/** Well below the calls that one socket may have open. */
const AT_ONCE = 32;

const DONE: Record<JobAction, string> = {
  hold: "Held",
  release: "Released",
  priority: "Changed the priority of",
  retry: "Retried",
  cancel: "Cancelled",
};

export function nameJobs(jobs: Job[]): string {
  return jobs.length === 1 && jobs[0] ? `job ${jobs[0].id}` : count(jobs.length, "job");
}

/** Does it to each job, goes on past refusals, and tells the user how it went. */
export async function act(action: JobAction, jobs: Job[], priority?: number): Promise<void> {
  const done: Job[] = [];
  const refusals: string[] = [];
  const warnings = new Set<string>();
  for (let start = 0; start < jobs.length; start += AT_ONCE) {
    await Promise.all(
      jobs.slice(start, start + AT_ONCE).map(async (job) => {
        try {
          for (const warning of await send(action, job.id, priority)) warnings.add(warning);
          done.push(job);
        } catch (failure) {
          refusals.push(asApiError(failure).message);
        }
      }),
    );
  }
  changedJobs.set(jobs.map((job) => parentOf(job.id)));
  if (done.length > 0) toast("good", `${DONE[action]} ${nameJobs(done)}`);
  for (const warning of [...warnings].slice(0, 2)) toast("warn", warning);
  const [refusal] = refusals;
  if (refusal)
    toast("bad", jobs.length > 1 ? `That failed for ${count(refusals.length, "job")}. The first: ${refusal}` : refusal);
}

/** Returns the warnings. */
async function send(action: JobAction, id: string, priority?: number): Promise<string[]> {
  if (action === "retry") return (await call("RetryJob", { id })).warnings;
  if (action === "cancel") {
    if ((await call("CancelJob", { id })).alreadyEnded)
      throw new ApiError("WRONG_STATE", `Job ${id} had already ended.`);
    return [];
  }
  await call("UpdateJob", action === "priority" ? { id, priority } : { id, held: action === "hold" });
  return [];
}
