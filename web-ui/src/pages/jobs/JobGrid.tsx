import type { Job } from "berth-api";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useSize } from "../../state/hooks";
import { go, href } from "../../state/route";
import { token } from "../../state/theme";
import { JobCells, JobHeadings } from "./JobRow";
import type { Selection } from "./selection";
import { scrollTopShowing, viewportAt } from "./viewport";

/** Where the last list stood, for the way back from one of its jobs. */
let left = { listKey: "", scrollTop: 0 };

interface Props {
  listKey: string;
  isQueue: boolean;
  total: number;
  /** The jobs at hand are rows `offset` and on. */
  offset: number;
  jobs: Job[];
  selection: Selection;
  onSee: (first: number, end: number) => void;
  onSelectRows: (first: number, end: number) => void;
}

/** Draws only the rows in sight, however many there are. */
export function JobGrid({ listKey, isQueue, total, offset, jobs, selection, onSee, onSelectRows }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const [scrollTop, setScrollTop] = useState(0);
  const [cursor, setCursor] = useState(-1);
  const { height } = useSize(scroller);
  const list = { rows: total, rowHeight: parseFloat(token("job-row")), height };
  const { first, end, top, scrollHeight } = viewportAt(scrollTop, list);

  useLayoutEffect(() => onSee(first, end), [first, end, onSee]);

  useLayoutEffect(() => {
    if (left.listKey !== listKey) left = { listKey, scrollTop: 0 };
    scroller.current?.scrollTo(0, left.scrollTop);
    setScrollTop(left.scrollTop);
    setCursor(-1);
  }, [listKey]);

  function onKey(event: KeyboardEvent) {
    const target = event.target as Element;
    const inList = target === scroller.current;
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (!inList && (!/^[jk]$/.test(event.key) || target.closest("input:not([type=checkbox]), select, dialog"))) return;
    const page = Math.floor(height / list.rowHeight);
    const steps = { j: 1, ArrowDown: 1, k: -1, ArrowUp: -1, PageDown: page, PageUp: -page, Home: -total, End: total };
    const step = (steps as Record<string, number>)[event.key];
    const job = jobs[cursor - offset];
    if (step) {
      const row = Math.max(0, Math.min(cursor + step, total - 1));
      setCursor(row);
      scroller.current?.focus();
      scroller.current?.scrollTo(0, scrollTopShowing(row, scrollTop, list));
    } else if (job && event.key === "Enter") go(href(["jobs", job.id]));
    else if (job && (event.key === "x" || event.key === " ")) selection.toggle(job);
    else if (event.key === "Escape") selection.clear();
    else return;
    event.preventDefault();
  }

  useLayoutEffect(() => {
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });

  function pick(job: Job, row: number, withShift: boolean) {
    if (withShift && cursor >= 0) onSelectRows(Math.min(cursor, row), Math.max(cursor, row) + 1);
    else selection.toggle(job);
    setCursor(row);
  }

  const rows = Array.from({ length: end - first }, (_, index) => first + index);
  const anySelected = selection.jobs.length > 0;
  return (
    <div
      class={`job-grid ${isQueue ? "queue" : ""}`}
      role="grid"
      aria-label="Jobs"
      aria-rowcount={total + 1}
      aria-multiselectable
    >
      <div class="job-row headings" role="row" aria-rowindex={1}>
        <div role="columnheader" class="pick">
          {(anySelected || jobs.some(selection.allows)) && (
            <label>
              <input
                type="checkbox"
                aria-label="Select all"
                checked={anySelected}
                onChange={anySelected ? selection.clear : () => onSelectRows(0, total)}
              />
            </label>
          )}
        </div>
        <JobHeadings isQueue={isQueue} />
      </div>
      <div
        class="job-rows"
        ref={scroller}
        role="rowgroup"
        tabIndex={0}
        aria-activedescendant={cursor >= first && cursor < end ? `job-row-${cursor}` : undefined}
        onScroll={(event) => {
          left = { listKey, scrollTop: event.currentTarget.scrollTop };
          setScrollTop(left.scrollTop);
        }}
      >
        <div style={{ height: `${scrollHeight}px`, paddingTop: `${top}px` }}>
          {rows.map((row) => {
            const job = jobs[row - offset];
            if (!job) return <div key={`row ${row}`} class="job-row unread" />;
            return (
              <div
                key={job.id}
                id={`job-row-${row}`}
                class={`job-row ${row === cursor ? "cursor" : ""}`}
                role="row"
                aria-rowindex={row + 2}
                aria-selected={selection.has(job)}
              >
                <div role="gridcell" class="pick">
                  {(selection.allows(job) || selection.has(job)) && (
                    <label>
                      <input
                        type="checkbox"
                        tabIndex={-1}
                        aria-label={`Select job ${job.id}`}
                        checked={selection.has(job)}
                        onClick={(event) => pick(job, row, event.shiftKey)}
                      />
                    </label>
                  )}
                </div>
                <JobCells job={job} isQueue={isQueue} />
              </div>
            );
          })}
        </div>
      </div>
    </div>
  );
}
