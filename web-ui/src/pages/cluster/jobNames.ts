import type { Node } from "berth-api";
import { useMemo, useRef } from "preact/hooks";
import { brief } from "../../model/format";
import { useQuery } from "../../state/query";

const MAX_ASKED = 500;

/** The name, or else the command, of each job that holds a GPU. Neither ever changes, so each is asked for once. */
export function useJobNames(nodes: readonly Node[]): ReadonlyMap<string, string> {
  const known = useRef(new Map<string, string>());
  const holding = useMemo(
    () => new Set(nodes.flatMap((node) => node.gpus.flatMap((gpu) => gpu.holders.map((holder) => holder.job)))),
    [nodes],
  );
  const ids = [...holding].filter((id) => !known.current.has(id)).slice(0, MAX_ASKED);
  const jobs = useQuery("ListJobs", ids.length > 0 ? { ids } : undefined).data?.jobs ?? [];
  const learnt = jobs.filter((job) => holding.has(job.id) && !known.current.has(job.id));
  if (learnt.length > 0) {
    known.current = new Map([...known.current].filter(([id]) => holding.has(id)));
    for (const job of learnt) known.current.set(job.id, job.name || brief(job.command));
  }
  return known.current;
}
