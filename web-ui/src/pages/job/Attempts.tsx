import type { Job } from "berth-api";
import { measuresOf } from "../../model/consumption";
import { ranges } from "../../model/format";
import { attemptStatus, indexOf, kindOf } from "../../model/jobs";
import { hrefWith } from "../../state/route";
import { Badge } from "../../ui/Badge";
import { NodeLink } from "../../ui/Links";
import { Card, Table } from "../../ui/Page";
import { Moment, Span } from "../../ui/Time";

/** A gang that was retried often can have thousands. */
const MAX_SHOWN = 256;

export function Attempts({ job, withLogs }: { job: Job; withLogs: boolean }) {
  const gang = kindOf(job) === "gang";
  const shown = job.attempts.toSorted((a, b) => b.number - a.number).slice(0, MAX_SHOWN);
  return (
    <Card title="Attempts" aside={shown.length < job.attempts.length && <small>the latest {MAX_SHOWN}</small>}>
      <Table headings={["Attempt", "Result", "Node", "GPUs", "Process", "Started", "#Ran", "Outcome"]}>
        {shown.map((attempt) => {
          const rank = gang ? indexOf(attempt.task) : "";
          const name = `${attempt.number}${rank && `, rank ${rank}`}`;
          const used = measuresOf(attempt.used).map((measure) => measure.join(" "));
          return (
            <tr key={name}>
              <td>
                {withLogs ? (
                  <a href={hrefWith({ attempt: String(attempt.number), task: rank })} title="Show its log">
                    {name}
                  </a>
                ) : (
                  name
                )}
              </td>
              <td>
                <Badge status={attemptStatus(attempt)} />
              </td>
              <td>
                <NodeLink name={attempt.node} />
              </td>
              <td>{ranges(attempt.gpuIndices) || "–"}</td>
              <td>{attempt.pid || "–"}</td>
              <td>{attempt.startTime && <Moment time={attempt.startTime} />}</td>
              <td class="numeric">{attempt.startTime && <Span from={attempt.startTime} to={attempt.endTime} />}</td>
              <td class="prose">
                {attempt.outcome}
                {attempt.note && <small>{attempt.note}</small>}
                {used.length > 0 && <small>{used.join(" · ")}</small>}
              </td>
            </tr>
          );
        })}
      </Table>
    </Card>
  );
}
