import type { Job, JobState } from "berth-api";
import { useState } from "preact/hooks";
import { jobStatus } from "../../model/jobs";
import { useQuery } from "../../state/query";
import { Badge } from "../../ui/Badge";
import { Button } from "../../ui/Button";
import { Select } from "../../ui/Filters";
import { JobLink, NodeLink } from "../../ui/Links";
import { describeTasks, TaskBar } from "../../ui/Meter";
import { Card, Table } from "../../ui/Page";
import { Outdated, Pending } from "../../ui/States";
import { Span } from "../../ui/Time";

const PAGE = 10;

const STATES: [JobState | "", string][] = [
  ["", "Every state"],
  ["RUNNING", "Running"],
  ["FAILED", "Failed"],
  ["COMPLETED", "Completed"],
  ["CANCELLED", "Cancelled"],
  ["QUEUED", "Waiting to run again"],
];

/** The tasks of an array, or the ranks of a gang. */
export function Tasks({ job }: { job: Job }) {
  const [state, setState] = useState("");
  const [tokens, setTokens] = useState<string[]>([]);
  const query = useQuery(
    "ListTasks",
    { id: job.id, states: state ? [state as JobState] : [], pageSize: PAGE, pageToken: tokens.at(-1) },
    { follows: { job: job.id } },
  );
  const { data } = query;

  function filter(chosen: string) {
    setState(chosen);
    setTokens([]);
  }

  return (
    <Card
      title={job.array ? "Tasks" : "Ranks"}
      aside={<Select label="State" value={state} options={STATES} onChange={filter} />}
    >
      {job.tasks && (
        <p class="card-body gauge">
          {describeTasks(job.tasks)}
          <TaskBar tasks={job.tasks} />
        </p>
      )}
      <Outdated query={query} />
      {!data && <Pending error={query.error} />}
      {data?.tasks.length === 0 && <p class="card-body muted">None to list. A task is listed once it has started.</p>}
      {data && data.tasks.length > 0 && (
        <Table headings={["Task", "State", "Node", "#Attempts", "#Ran", "Reason"]}>
          {data.tasks.map((task) => (
            <tr key={task.id}>
              <td>
                <JobLink id={task.id} />
              </td>
              <td>
                <Badge status={jobStatus(task)} />
              </td>
              <td>{task.node && <NodeLink name={task.node} />}</td>
              <td class="numeric">{task.attempts.length || undefined}</td>
              <td class="numeric">
                {task.startTime && task.state !== "QUEUED" && <Span from={task.startTime} to={task.endTime} />}
              </td>
              <td class="prose">{task.reason}</td>
            </tr>
          ))}
        </Table>
      )}
      {data && (tokens.length > 0 || data.nextPageToken) && (
        <footer class="actions">
          <Button disabled={tokens.length === 0} onClick={() => setTokens(tokens.slice(0, -1))}>
            Previous
          </Button>
          <Button
            disabled={!data.nextPageToken || query.loading}
            onClick={() => setTokens([...tokens, data.nextPageToken])}
          >
            Next
          </Button>
        </footer>
      )}
    </Card>
  );
}
