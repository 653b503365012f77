import type { Job } from "berth-api";
import { useState } from "preact/hooks";
import { count } from "../../model/format";
import { useQuery } from "../../state/query";
import { href, hrefWith } from "../../state/route";
import { readJobs, readQueue } from "../../state/wholePages";
import { Button } from "../../ui/Button";
import { Empty, Outdated, Pending } from "../../ui/States";
import { toastFailure } from "../../ui/Toasts";
import { JobActions } from "./JobActions";
import { JobGrid } from "./JobGrid";
import { MAX_SELECTED, useSelection } from "./selection";
import type { View } from "./views";

/** The queue is read in whole blocks around the rows in sight, so that a short scroll needs no call. */
const BLOCK = 50;
const HISTORY_PAGE = 100;

interface Props {
  view: View;
  filter: { user: string; search: string };
  pageToken: string;
}

export function JobList({ view, filter, pageToken }: Props) {
  const [range, setRange] = useState({ offset: 0, pageSize: 2 * BLOCK });
  const matching = { states: view.states, ...filter };
  const isQueue = view.source === "queue";
  const queue = useQuery("ListQueue", isQueue ? { ...matching, ...range } : undefined, {
    follows: "jobs",
    read: readQueue,
  });
  const history = useQuery(
    "ListJobs",
    isQueue ? undefined : { ...matching, all: true, newestFirst: true, pageSize: HISTORY_PAGE, pageToken },
    { follows: "jobs", everyMs: 10_000, read: readJobs },
  );
  const query = isQueue ? queue : history;
  const jobs = query.data?.jobs ?? [];
  const total = queue.data?.total ?? jobs.length;
  const older = history.data?.nextPageToken;
  const listKey = JSON.stringify([view.name, filter, pageToken]);
  // The rows of the last filter stay in sight until those of this one come.
  const { asked } = query;
  const rowsAreCurrent =
    asked?.states === view.states &&
    asked.user === filter.user &&
    asked.search === filter.search &&
    (isQueue || history.asked?.pageToken === pageToken);
  const offset = queue.asked?.offset ?? 0;
  const selection = useSelection(listKey, rowsAreCurrent);

  function see(first: number, end: number) {
    const from = Math.max(0, Math.round(first / BLOCK) - 1) * BLOCK;
    const pageSize = Math.max(2, Math.round(end / BLOCK) + 1) * BLOCK - from;
    if (from !== range.offset || pageSize !== range.pageSize) setRange({ offset: from, pageSize });
  }

  /** From row `first` up to `end`, reading those that are not at hand. */
  async function selectRows(first: number, end: number) {
    if (first >= offset && end <= offset + jobs.length) {
      selection.add(jobs.slice(first - offset, end - offset));
      return;
    }
    const found: Job[] = [];
    for (let row = first; row < end && found.length < MAX_SELECTED; row += MAX_SELECTED) {
      const page = await readQueue({ ...matching, offset: row, pageSize: Math.min(MAX_SELECTED, end - row) });
      found.push(...page.jobs.filter(selection.allows));
    }
    selection.add(found);
  }

  return (
    <>
      <Outdated query={query} />
      <section class="card job-list" aria-label={view.label} aria-busy={query.loading}>
        {total > 0 ? (
          <JobGrid
            listKey={listKey}
            isQueue={isQueue}
            total={total}
            offset={offset}
            jobs={jobs}
            selection={selection}
            onSee={see}
            onSelectRows={(first, end) => void selectRows(first, end).catch(toastFailure)}
          />
        ) : query.data && !query.loading ? (
          <NoJobs view={view} more={Boolean(older)} filtered={Boolean(filter.user || filter.search || pageToken)} />
        ) : (
          <Pending error={query.error} />
        )}
        <footer>
          {selection.jobs.length > 0 ? (
            <div class="actions" role="toolbar" aria-label="Selection">
              <b>
                {count(selection.jobs.length, "job")} selected
                {selection.jobs.length === MAX_SELECTED && " (the most at once)"}
              </b>
              <JobActions jobs={selection.jobs} onDone={selection.clear} />
              <Button onClick={selection.clear}>Clear</Button>
            </div>
          ) : (
            <p>{total > 0 && `${count(total, "job")}${older || pageToken ? " on this page" : ""}, ${orderOf(view)}`}</p>
          )}
          <div class="actions">
            {pageToken && <Button href={hrefWith({ page: "" })}>Newest</Button>}
            {older && <Button href={hrefWith({ page: older })}>Older</Button>}
          </div>
        </footer>
      </section>
    </>
  );
}

function orderOf(view: View): string {
  if (view.source === "history") return "the newest first";
  return view.name === "running" ? "the oldest first" : "in the order in which they are offered room";
}

function NoJobs({ view, filtered, more }: { view: View; filtered: boolean; more: boolean }) {
  if (filtered) {
    return (
      <Empty icon="search" title="No job matches here">
        {more && <p>The search has not reached the oldest jobs. Choose Older to go on.</p>}
        <div class="actions">
          <Button href={href(["jobs"], { state: view.name })}>Clear the filters</Button>
          {view.name !== "all" && <Button href={hrefWith({ state: "all", page: "" })}>Search all jobs</Button>}
        </div>
      </Empty>
    );
  }
  const [title, advice] = view.empty;
  return (
    <Empty icon="list" title={title}>
      <p>{advice}</p>
      {view.states.length === 0 && <Button href={href(["submit"])}>Submit a job</Button>}
    </Empty>
  );
}
