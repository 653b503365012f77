import type { Node } from "berth-api";
import { useState } from "preact/hooks";
import { count } from "../../model/format";
import { call, useCaller, useLive } from "../../state/link";
import { Button } from "../../ui/Button";
import { Confirm } from "../../ui/Dialog";
import { Field } from "../../ui/Field";
import { toast, toastFailure } from "../../ui/Toasts";

export function NodeActions({ node: { name, role, state } }: { node: Node }) {
  const { admin } = useCaller();
  const live = useLive();
  const [reason, setReason] = useState<string>();
  if (!admin || role === "master") return null;

  async function drain() {
    const { runningTasks } = await call("DrainNode", { name, reason: reason?.trim() });
    toast("good", `Drained ${name}, which has ${count(runningTasks, "task")} left`);
  }

  async function resume() {
    await call("ResumeNode", { name });
    toast("good", `Resumed ${name}`);
  }

  // Another state hides whether the node is drained too, so then both are offered.
  return (
    <>
      {state !== "READY" && (
        <Button icon="play" disabled={!live} onClick={() => void resume().catch(toastFailure)}>
          Resume
        </Button>
      )}
      {state !== "DRAINING" && (
        <Button icon="pause" disabled={!live} onClick={() => setReason("")}>
          Drain
        </Button>
      )}
      {reason !== undefined && (
        <Confirm title={`Drain ${name}?`} verb="Drain" onConfirm={drain} onClose={() => setReason(undefined)}>
          <p>Its jobs run on, but it starts no more until it is resumed, even after a restart.</p>
          <Field
            label="Reason"
            value={reason}
            onInput={setReason}
            hint="Everyone whose job waits for it sees this."
            autofocus
          />
        </Confirm>
      )}
    </>
  );
}
