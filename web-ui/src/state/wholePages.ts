// A node cuts a page short when it has grown large, or when a search has looked at many jobs. These read on.
import type { Calls, ListJobsResponse, ListQueueResponse } from "berth-api";
import { call } from "./link";

const MAX_CALLS = 50;

export async function readQueue(
  request: Calls["ListQueue"]["request"],
  wanted = () => true,
): Promise<ListQueueResponse> {
  let page = await call("ListQueue", request);
  for (let calls = 1; page.nextOffset > 0 && calls < MAX_CALLS && wanted(); calls++) {
    const pageSize = (request.pageSize ?? 0) - page.jobs.length;
    if (pageSize <= 0) break;
    const more = await call("ListQueue", { ...request, pageSize, offset: page.nextOffset });
    // The order may have changed between the calls.
    const known = new Set(page.jobs.map((job) => job.id));
    page = { ...more, jobs: [...page.jobs, ...more.jobs.filter((job) => !known.has(job.id))] };
  }
  return page;
}

export async function readJobs(request: Calls["ListJobs"]["request"], wanted = () => true): Promise<ListJobsResponse> {
  let page = await call("ListJobs", request);
  for (let calls = 1; page.nextPageToken && calls < MAX_CALLS && wanted(); calls++) {
    const pageSize = (request.pageSize ?? 0) - page.jobs.length;
    if (pageSize <= 0) break;
    const more = await call("ListJobs", { ...request, pageSize, pageToken: page.nextPageToken });
    page = { ...more, jobs: [...page.jobs, ...more.jobs] };
  }
  return page;
}
