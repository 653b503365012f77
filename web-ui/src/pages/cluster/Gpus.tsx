import type { Gpu, GpuHolder, Node } from "berth-api";
import { celsius, percent, size, sizeOf } from "../../model/format";
import { conditionOf, CONDITIONS, modelOf } from "../../model/gpus";
import { href } from "../../state/route";
import { Icon } from "../../ui/Icon";
import { Meter } from "../../ui/Meter";

const MAX_HOLDERS = 4;

interface Props {
  node: Node;
  jobNames: ReadonlyMap<string, string>;
}

export function Gpus({ gpus, compact, ...shared }: Props & { gpus: Gpu[]; compact: boolean }) {
  const Item = compact ? Square : Tile;
  return (
    <div class={compact ? "squares" : "tiles"}>
      {gpus.map((gpu) => (
        <Item key={gpu.index} gpu={gpu} {...shared} />
      ))}
    </div>
  );
}

function Tile({ gpu, node, jobNames }: Props & { gpu: Gpu }) {
  const condition = conditionOf(gpu, node);
  const { label, tone, icon } = CONDITIONS[condition];
  const {
    holders,
    utilizationPercent: use,
    usedMemoryMb: usedMemory,
    memoryMb: memory,
    temperatureCelsius: temperature,
  } = gpu;
  const [first] = holders;
  return (
    <article class={`tile ${condition} ${tone}`} aria-label={`GPU ${gpu.index}`}>
      <header title={`${gpu.model}\n${gpu.id}`}>
        <b>GPU {gpu.index}</b>
        <span>
          <Icon name={icon} />
          {label}
        </span>
      </header>
      <div class="holders">
        {first && holders.length === 1 ? (
          <a class="holder" href={hrefOf(first)} title={describe(first, jobNames)}>
            <b class="clip">{jobNames.get(first.job) ?? `Job ${first.job}`}</b>
            <span class="clip">
              {first.user} · job {shortId(first)}
            </span>
          </a>
        ) : (
          holders.slice(0, MAX_HOLDERS).map((holder) => (
            <a key={holder.task} class="sharer" href={hrefOf(holder)} title={describe(holder, jobNames)}>
              <b class="clip">{jobNames.get(holder.job) ?? `Job ${holder.job}`}</b>
              <span class="clip">
                {holders.some((other) => other.job === holder.job && other !== holder) ? holder.task : holder.user}
              </span>{" "}
            </a>
          ))
        )}
        {holders.length > MAX_HOLDERS && <small>and {holders.length - MAX_HOLDERS} more</small>}
        {(gpu.reason || !first) && (
          <p class="why" title={gpu.reason}>
            {gpu.reason || (condition === "closed" ? "Its node takes no work" : modelOf(gpu))}
          </p>
        )}
      </div>
      <p class="reading">
        <span>{use === undefined ? "Use unknown" : [<b>{use}%</b>, " used"]}</span>
        {gpu.reserved > 0 && <span>{gpu.reserved < 1 ? percent(gpu.reserved) : "all"} held</span>}
        <Meter value={(use ?? 0) / 100} behind={gpu.reserved} />
      </p>
      {memory !== undefined && (
        <p class="reading memory">
          <span>Memory</span>
          <span>{usedMemory === undefined ? size(memory) : sizeOf(usedMemory, memory)}</span>
          <Meter value={(usedMemory ?? 0) / memory} />
        </p>
      )}
      {memory === undefined && usedMemory !== undefined && (
        <p class="reading">
          <span>Memory</span>
          <span>{size(usedMemory)} used</span>
        </p>
      )}
      {temperature !== undefined && (
        <p class="reading">
          <span>Temperature</span>
          <span>{celsius(temperature)}</span>
        </p>
      )}
    </article>
  );
}

function Square({ gpu, node, jobNames }: Props & { gpu: Gpu }) {
  const condition = conditionOf(gpu, node);
  const { label, tone, icon } = CONDITIONS[condition];
  const use = gpu.utilizationPercent;
  const [first] = gpu.holders;
  const facts = [
    `GPU ${gpu.index}: ${label}`,
    gpu.reason,
    ...gpu.holders.slice(0, MAX_HOLDERS).map((holder) => describe(holder, jobNames)),
    use === undefined ? "" : `${use}% used`,
    gpu.temperatureCelsius === undefined ? "" : celsius(gpu.temperatureCelsius),
  ];
  return (
    <a
      class={`square ${condition} ${tone}`}
      href={first && gpu.holders.length === 1 ? hrefOf(first) : href(["nodes", node.name])}
      title={facts.filter(Boolean).join("\n")}
      style={{ "--fill": percent(use === undefined ? gpu.reserved : use / 100) }}
      tabIndex={-1}
    >
      <Icon name={icon} />
    </a>
  );
}

/** Index 0 is left out, since every plain job has it. */
function shortId(holder: GpuHolder): string {
  return holder.task.replace(/\.0$/, "") || holder.job;
}

/** With its index, or the first task of an array would lead to the whole of it. */
function hrefOf(holder: GpuHolder): string {
  return href(["jobs", holder.task]);
}

function describe(holder: GpuHolder, jobNames: Props["jobNames"]): string {
  const name = jobNames.get(holder.job);
  return `Job ${shortId(holder)} of ${holder.user} holds ${percent(holder.share)}${name ? `: ${name}` : ""}`;
}
