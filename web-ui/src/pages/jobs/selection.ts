import type { Job } from "berth-api";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { actionsOn } from "../../model/jobs";
import { useCaller } from "../../state/link";
import { useQuery } from "../../state/query";

export const MAX_SELECTED = 1000;

export interface Selection {
  /** As they are now, even those that have left the list. */
  jobs: Job[];
  has: (job: Job) => boolean;
  /** Only a job that the caller can do something to may be selected. */
  allows: (job: Job) => boolean;
  add: (jobs: Job[]) => void;
  toggle: (job: Job) => void;
  clear: () => void;
}

/** It is emptied when the list becomes another, so that no action reaches jobs that a filter hides. */
export function useSelection(listKey: string, rowsAreCurrent: boolean): Selection {
  const caller = useCaller();
  const [chosen, setChosen] = useState<ReadonlyMap<string, Job>>(new Map());
  const clear = () => setChosen(new Map());
  useLayoutEffect(clear, [listKey]);
  const latestKey = useRef(listKey);
  latestKey.current = listKey;

  const reread = useQuery("ListJobs", chosen.size > 0 ? { ids: [...chosen.keys()] } : undefined, { follows: "jobs" });
  const fresh = new Map(reread.loading ? [] : reread.data?.jobs.map((job) => [job.id, job]));

  const allows = (job: Job) => rowsAreCurrent && actionsOn(job, caller).length > 0;
  const add = (jobs: Job[]) =>
    setChosen((before) => {
      // They may have been read for a list that is no longer shown.
      if (latestKey.current !== listKey) return before;
      const all = new Map([...before, ...jobs.filter(allows).map((job) => [job.id, job] as const)]);
      return new Map([...all].slice(0, MAX_SELECTED));
    });
  return {
    jobs: [...chosen.values()].map((job) => fresh.get(job.id) ?? job),
    has: (job) => chosen.has(job.id),
    allows,
    add,
    toggle: (job) =>
      chosen.has(job.id) ? setChosen(new Map([...chosen].filter(([id]) => id !== job.id))) : add([job]),
    clear,
  };
}
