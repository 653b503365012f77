import type { JobState } from "berth-api";

export interface View {
  /** The value of `state` in the address. */
  name: string;
  label: string;
  states: JobState[];
  source: "queue" | "history";
  /** What to say when it has no jobs. */
  empty: [title: string, advice: string];
}

const QUEUE: View = {
  name: "",
  label: "Queue",
  states: [],
  source: "queue",
  empty: ["Nothing runs or waits", "Jobs appear here in the order in which they will run."],
};

export const VIEWS: View[] = [
  QUEUE,
  {
    name: "running",
    label: "Running",
    states: ["RUNNING"],
    source: "queue",
    empty: ["Nothing runs", "If jobs are waiting, each says why under Waiting."],
  },
  {
    name: "queued",
    label: "Waiting",
    states: ["QUEUED"],
    source: "queue",
    empty: ["Nothing waits", "A new job starts at once if there is room for it."],
  },
  {
    name: "completed",
    label: "Completed",
    states: ["COMPLETED"],
    source: "history",
    empty: ["No job has completed", "Jobs that exit with code 0 are kept here."],
  },
  {
    name: "failed",
    label: "Dead letters",
    states: ["FAILED"],
    source: "history",
    empty: ["No dead letters", "A job that has failed for good is kept here, where it can be retried."],
  },
  {
    name: "cancelled",
    label: "Cancelled",
    states: ["CANCELLED"],
    source: "history",
    empty: ["No job was cancelled", "A cancelled job is kept here, where it can be retried."],
  },
  {
    name: "all",
    label: "All",
    states: [],
    source: "history",
    empty: ["No jobs yet", "Every job is listed here, the newest first."],
  },
];

export function viewNamed(name: string | null): View {
  return VIEWS.find((view) => view.name === name?.toLowerCase()) ?? QUEUE;
}
