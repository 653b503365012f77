import type { Job } from "berth-api";
import { useState } from "preact/hooks";
import { count, number, sum } from "../../model/format";
import { actionsOn, isTask, type JobAction } from "../../model/jobs";
import { parsePriority } from "../../model/quantities";
import { useCaller, useLive } from "../../state/link";
import { Button } from "../../ui/Button";
import { Confirm } from "../../ui/Dialog";
import { Field } from "../../ui/Field";
import type { IconName } from "../../ui/Icon";
import { act, nameJobs } from "./act";

const BUTTONS: [JobAction, string, IconName][] = [
  ["hold", "Hold", "pause"],
  ["release", "Release", "play"],
  ["priority", "Priority", "sort"],
  ["retry", "Retry", "retry"],
  ["cancel", "Cancel", "ban"],
];

/** A button for each thing that the caller may do to any of the jobs. It applies to those that allow it. */
export function JobActions({ jobs, onDone }: { jobs: Job[]; onDone?: () => void }) {
  const caller = useCaller();
  const live = useLive();
  const [busy, setBusy] = useState(false);
  const [asking, setAsking] = useState<{ action: JobAction; targets: Job[] }>();
  const [priority, setPriority] = useState("");

  async function run(action: JobAction, targets: Job[], value?: number) {
    setBusy(true);
    await act(action, targets, value);
    setBusy(false);
    onDone?.();
  }

  function begin(action: JobAction, targets: Job[]) {
    setPriority(String(targets[0]?.priority ?? ""));
    if (action === "cancel" || action === "priority") setAsking({ action, targets });
    else void run(action, targets);
  }

  const arrayTasks = sum(asking?.targets ?? [], ({ tasks }) => (tasks ? tasks.queued + tasks.running : 0));
  const close = () => setAsking(undefined);
  return (
    <>
      {BUTTONS.map(([action, label, icon]) => {
        const targets = jobs.filter((job) => actionsOn(job, caller).includes(action));
        return (
          targets.length > 0 && (
            <Button key={action} icon={icon} disabled={busy || !live} onClick={() => begin(action, targets)}>
              {label}
              {targets.length < jobs.length && ` (${number(targets.length)})`}
            </Button>
          )
        );
      })}
      {asking?.action === "cancel" && (
        <Confirm
          title={`Cancel ${nameJobs(asking.targets)}?`}
          verb={`Cancel ${nameJobs(asking.targets)}`}
          danger
          onConfirm={() => run("cancel", asking.targets)}
          onClose={close}
        >
          <p>
            Running processes are told to end, and killed if they do not. The log is kept, and a cancelled job can be
            retried. {asking.targets.some(isTask) && "If this is a rank, its whole gang is cancelled."}
          </p>
          {arrayTasks > 0 && <p>This ends whole arrays: {count(arrayTasks, "task")} in all.</p>}
        </Confirm>
      )}
      {asking?.action === "priority" && (
        <Confirm
          title={`Priority of ${nameJobs(asking.targets)}`}
          verb="Set priority"
          onConfirm={() => run("priority", asking.targets, parsePriority(priority.trim()))}
          onClose={close}
        >
          <Field
            label="Priority"
            value={priority}
            onInput={setPriority}
            hint="Lower runs first. The default is 10."
            autofocus
          />
        </Confirm>
      )}
    </>
  );
}
