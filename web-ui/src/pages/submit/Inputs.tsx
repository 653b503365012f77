import type { ComponentChildren, ComponentProps } from "preact";
import { useState } from "preact/hooks";
import { Checkbox, Field } from "../../ui/Field";
import { Icon } from "../../ui/Icon";
import { Card } from "../../ui/Page";
import type { Draft, Input } from "./draft";

const DEFAULT_PRIORITY = "10";

interface Props {
  draft: Draft;
  errors: Partial<Draft>;
  repeating: boolean;
  /** The command stands for an earlier job's list of them. */
  listed: boolean;
  onChange: (input: Input, value: string) => void;
}

export function Inputs({ draft, errors, repeating, listed, onChange }: Props) {
  const field = (input: Input, label: string, more: Partial<ComponentProps<typeof Field>> = {}) => (
    <Field
      label={label}
      value={draft[input]}
      error={errors[input]}
      onInput={(value) => onChange(input, value)}
      {...more}
    />
  );
  const checkbox = (input: Input, label: string) => (
    <Checkbox label={label} checked={draft[input] !== ""} onChange={(on) => onChange(input, on ? "on" : "")} />
  );
  const anyOf = (...inputs: Input[]) => inputs.some((input) => draft[input] !== "");

  const repeat = (
    <Section title="Repeat" about="Makes a schedule, which needs a name" used={repeating || anyOf("every", "cron")}>
      {field("every", "Every", { placeholder: "6h" })}
      {field("cron", "Or a cron line", { placeholder: "0 3 * * 1-5", code: true })}
      {field("timeZone", "Time zone", { placeholder: "UTC", hint: "For cron, such as Europe/Paris." })}
    </Section>
  );

  return (
    <>
      <Card title="What to run">
        <div class="fields">
          {field("command", "Command", {
            rows: 3,
            code: true,
            placeholder: "python train.py --epochs 10",
            readOnly: listed,
            hint: listed
              ? "The earlier job's whole list runs again. Change it with berth submit --from."
              : "A line for the node's shell.",
          })}
          {field("name", "Name", { placeholder: repeating ? "" : "Optional" })}
          <div class="wide">
            {field("cwd", "Directory", { code: true, hint: "An absolute path on the node. Optional." })}
          </div>
        </div>
      </Card>
      {repeating && repeat}
      <Card title="What it needs">
        <div class="fields">
          {field("gpus", "GPUs", { placeholder: "0", hint: "Below 1 is a share of one." })}
          {field("gpuModel", "GPU model", { placeholder: "Any", hint: "Part of its name, such as a100." })}
          {field("gpuMemory", "GPU memory", { hint: "A share by size, such as 8G." })}
          {field("cpus", "CPUs", { placeholder: "1" })}
          {field("memory", "Memory", { hint: "Such as 512M or 16G." })}
          {field("walltime", "Walltime", { hint: "Such as 90s, 2h30m or 1d." })}
          {field("require", "Requirement", {
            rows: 1,
            code: true,
            placeholder: 'ad.gpu_vendor == "nvidia" && ad.cpu_cores >= 16',
            hint: "CEL over the node's ad. Each node's page lists the fields.",
          })}
        </div>
      </Card>
      <Section
        title="Arrays and gangs"
        about="Many tasks, or several nodes together"
        used={anyOf("array", "maxRunning", "nodes")}
      >
        {field("array", "Array indices", { placeholder: "0-99", hint: "{index} in the command is filled in." })}
        {field("maxRunning", "Tasks at once", { placeholder: "No limit" })}
        {field("nodes", "Nodes of a gang", { hint: "Each gets the resources above." })}
      </Section>
      <Section
        title="Order"
        about="Priority, retries and other jobs to wait for"
        used={
          anyOf("retries", "after", "afterAny", "delay", "hold") || !["", DEFAULT_PRIORITY].includes(draft.priority)
        }
      >
        {field("priority", "Priority", { placeholder: DEFAULT_PRIORITY, hint: "Lower runs first." })}
        {field("retries", "Retries", { placeholder: "The node's default" })}
        {field("delay", "Delay", { hint: "Such as 30m." })}
        {field("after", "After these complete", { hint: "Job ids, with commas." })}
        {field("afterAny", "After these end", { hint: "In any way." })}
        {checkbox("hold", "Hold until released")}
      </Section>
      <Section
        title="Environment and placement"
        about="Variables, an output file and wishes"
        used={anyOf("env", "output", "prefer", "exclusive", "gpuSlot")}
      >
        {field("env", "Variables", { rows: 2, code: true, hint: "NAME=VALUE, one a line." })}
        {field("prefer", "Preference", { rows: 1, code: true, hint: "Like the requirement, but any node will do." })}
        {field("output", "Output file", { code: true, hint: "May hold {id}, {index}, {attempt}." })}
        {checkbox("exclusive", "Take the whole node")}
        {checkbox("gpuSlot", "Take one GPU slot")}
      </Section>
      {!repeating && repeat}
    </>
  );
}

/** Begins folded, unless something in it is set. */
function Section(props: { title: string; about: string; used: boolean; children: ComponentChildren }) {
  const [open, setOpen] = useState(props.used);
  return (
    <details class="card" open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary class="card-header">
        <Icon name={open ? "down" : "right"} />
        <h2>{props.title}</h2>
        <small class="clip">{props.about}</small>
      </summary>
      <div class="fields">{props.children}</div>
    </details>
  );
}
