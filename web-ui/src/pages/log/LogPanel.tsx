import type { Job, LogStream } from "berth-api";
import { useMemo, useRef, useState } from "preact/hooks";
import { hasEnded, indexOf, kindOf } from "../../model/jobs";
import { useQuery } from "../../state/query";
import { hrefWith, replace } from "../../state/route";
import { IconButton } from "../../ui/Button";
import { Select } from "../../ui/Filters";
import { Card } from "../../ui/Page";
import { Empty } from "../../ui/States";
import { toastFailure } from "../../ui/Toasts";
import { downloadLog } from "./download";
import { LogView } from "./LogView";

const MAX_TASKS = 200;

const STREAMS: Record<string, LogStream> = { stdout: "STDOUT", stderr: "STDERR" };

type Options = [string, string][];

/** The choice of task, attempt and stream is kept in the address. */
export function LogPanel({ job, query }: { job: Job; query: URLSearchParams }) {
  const kind = kindOf(job);
  const [saving, setSaving] = useState(false);
  const listed = useQuery("ListTasks", kind === "array" ? { id: job.id, pageSize: MAX_TASKS } : undefined);

  // An array opens on its most telling task, and stays there while the others come and go.
  const firstSeen = useRef("");
  if (kind === "array") firstSeen.current ||= indexOf(job.attempts[0]?.task ?? "");
  const task = kind === "plain" ? "" : (query.get("task") ?? firstSeen.current);
  const stream = query.get("stream") ?? "";
  const attempt = Number(/^\d{1,9}$/.exec(query.get("attempt") ?? "") ?? 0);
  const id = task ? `${job.id}.${task}` : job.id;
  const source = useMemo(
    () => ({ id, attempt, stream: STREAMS[stream] ?? "LOG_STREAM_UNSPECIFIED" }),
    [id, attempt, stream],
  );

  const attempts = [...job.attempts, ...(listed.data?.tasks.flatMap((each) => each.attempts) ?? [])];
  if (attempts.length === 0 && !job.startTime) {
    return (
      <Card title="Log">
        <Empty icon="clock" title={hasEnded(job) ? "It never ran" : "It has not started"}>
          <p>{hasEnded(job) ? "So there is no log." : "Its log will appear here as it is written."}</p>
        </Empty>
      </Card>
    );
  }
  const ascending = (values: number[]) => [...new Set(values)].sort((a, b) => a - b).map(String);
  const indices = ascending(attempts.map((each) => Number(indexOf(each.task))));
  const numbers = ascending(attempts.filter((each) => !task || indexOf(each.task) === task).map((each) => each.number));
  const named = (noun: string, values: string[]): Options => values.map((value) => [value, `${noun} ${value}`]);

  async function save() {
    if (saving) return;
    setSaving(true);
    await downloadLog(source).catch(toastFailure);
    setSaving(false);
  }

  return (
    <LogView
      source={source}
      run={[job.state, job.endTime, numbers.at(-1)].join()}
      tools={
        <IconButton
          icon={saving ? "clock" : "download"}
          label={saving ? "Downloading…" : "Download"}
          onClick={() => void save()}
        />
      }
    >
      {kind !== "plain" && (
        <Select
          label={kind === "gang" ? "Rank" : "Task"}
          value={task}
          options={kind === "gang" ? [["", "All ranks"], ...named("Rank", indices)] : named("Task", indices)}
          onChange={(value) => replace(hrefWith({ task: value, attempt: "" }))}
        />
      )}
      {(numbers.length > 1 || attempt > 0) && (
        <Select
          label="Attempt"
          value={attempt ? String(attempt) : ""}
          options={[["", "Latest attempt"], ...named("Attempt", numbers)]}
          onChange={(value) => replace(hrefWith({ attempt: value }))}
        />
      )}
      <Select
        label="Stream"
        value={stream}
        options={[
          ["", "Both streams"],
          ["stdout", "stdout"],
          ["stderr", "stderr"],
        ]}
        onChange={(value) => replace(hrefWith({ stream: value }))}
      />
    </LogView>
  );
}
