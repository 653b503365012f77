import type { Node, WatchEvent } from "berth-api";
import { Store } from "./store";

/** Each node reports by itself, so a large cluster would otherwise redraw the page for every one. */
const REDRAW_MS = 400;

const byName = new Intl.Collator("en", { numeric: true });

/** By name. Undefined until the first snapshot is complete. */
export const nodes = new Store<readonly Node[] | undefined>(undefined);

/** The ids of the jobs that changed last: the cue to read again whatever shows them. */
export const changedJobs = new Store<readonly string[]>([]);

let redraw: ReturnType<typeof setTimeout> | undefined;

/** Returns the reader of one Watch. The nodes of an earlier one stay on show until its snapshot is complete. */
export function readWatch(): (event: WatchEvent) => void {
  const known = new Map<string, Node>();
  let complete = false;
  const publish = () => {
    clearTimeout(redraw);
    redraw = undefined;
    nodes.set([...known.values()].sort((a, b) => byName.compare(a.name, b.name)));
  };
  return (event) => {
    for (const node of event.nodes) known.set(node.name, node);
    for (const name of event.removedNodes) known.delete(name);
    if (event.jobIds.length > 0) changedJobs.set(event.jobIds);
    if (event.snapshot || event.notice) return;
    if (!complete) publish();
    else if (event.nodes.length + event.removedNodes.length > 0) redraw ??= setTimeout(publish, REDRAW_MS);
    complete = true;
  };
}

/** Watch does not tell of schedules and pools, so whoever changes one gives the cue. */
export function readListsAgain(): void {
  changedJobs.set([]);
}

export function forgetCluster(): void {
  clearTimeout(redraw);
  nodes.set(undefined);
}
