import type { Explanation, Job } from "berth-api";
import { number, sentence } from "../../model/format";
import { parentOf, VERDICTS } from "../../model/jobs";
import { useQuery } from "../../state/query";
import { Badge } from "../../ui/Badge";
import { Card } from "../../ui/Page";
import { Prose } from "../../ui/Prose";
import { Note } from "../../ui/States";
import { Moment, Until } from "../../ui/Time";

/** Why the job waits, or ended badly. */
export function Why({ job }: { job: Job }) {
  const waits = job.state === "QUEUED" || (job.state === "RUNNING" && (job.tasks?.queued ?? 0) > 0);
  const { data } = useQuery("ExplainJob", waits ? { id: job.id } : undefined, { follows: { job: parentOf(job.id) } });
  if (data && data.verdict !== "NOT_WAITING") {
    return (
      <Card
        title={job.state === "QUEUED" ? "Why it waits" : "Why the other tasks wait"}
        aside={<Badge status={VERDICTS[data.verdict]} />}
      >
        <Reasons explanation={data} />
      </Card>
    );
  }
  if (!job.reason || (job.state === "RUNNING" && job.array)) return null;
  const failed = job.state === "FAILED";
  return (
    <Note tone={failed ? "bad" : "neutral"}>
      {failed && <b>Why it failed: </b>}
      <Prose text={failed ? job.reason : sentence(job.reason)} />
    </Note>
  );
}

export function Reasons({ explanation }: { explanation: Explanation }) {
  const { reason, details, queuePosition, queueLength, estimatedStart } = explanation;
  return (
    <div class="card-body reasons">
      {reason && (
        <p class="lead">
          <Prose text={sentence(reason)} />
        </p>
      )}
      {details.length > 0 && (
        <ul>
          {details.map((detail) => (
            <li key={detail}>
              <Prose text={detail} />
            </li>
          ))}
        </ul>
      )}
      {queuePosition > 0 && (
        <p>
          Place {number(queuePosition)} of {number(queueLength)} in the queue.{" "}
          {estimatedStart && (
            <>
              If every job runs to its walltime, it starts <Until time={estimatedStart} />, at{" "}
              <Moment time={estimatedStart} />.
            </>
          )}
        </p>
      )}
    </div>
  );
}
