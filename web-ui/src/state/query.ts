import type { Calls } from "berth-api";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type ApiError, asApiError } from "../api/errors";
import { changedJobs } from "./cluster";
import { call, link } from "./link";
import { Poller } from "./poller";

export interface Query<M extends keyof Calls> {
  /** The latest answer, which is kept through failures and while other parameters are being asked for. */
  data?: Calls[M]["response"];
  /** The parameters that `data` answers. */
  asked?: Calls[M]["request"];
  error?: ApiError;
  /** The present parameters have had neither an answer nor a refusal yet. */
  loading: boolean;
}

interface Options<M extends keyof Calls> {
  /** In place of the one call. `wanted` turns false once its answer is no longer needed. */
  read?: (params: Calls[M]["request"], wanted: () => boolean) => Promise<Calls[M]["response"]>;
  everyMs?: number;
  /** Read again soon after a change of any job, or of the one with this id. */
  follows?: "jobs" | { job: string };
}

/** Keeps the answer to a call current while the page is visible. With no parameters, it asks nothing. */
export function useQuery<M extends keyof Calls>(
  method: M,
  params: Calls[M]["request"] | undefined,
  { everyMs = 5_000, follows, read }: Options<M> = {},
): Query<M> {
  const key = JSON.stringify(params);
  const [result, setResult] = useState<Omit<Query<M>, "loading"> & { key?: string }>({});
  const latest = useRef({ params, key, follows, read });
  latest.current = { params, key, follows, read };
  const poller = useRef<Poller>(null);

  useLayoutEffect(() => {
    const started = new Poller(async () => {
      const { params: asked, key, read } = latest.current;
      if (!asked || document.hidden || link.value.state !== "live") return;
      try {
        const data = await (read?.(asked, () => poller.current === started && latest.current.key === key) ??
          call(method, asked));
        setResult({ key, asked, data });
      } catch (failure) {
        setResult((before) => ({ ...before, key, error: asApiError(failure) }));
      }
    }, everyMs);
    poller.current = started;
    const now = () => started.now();
    document.addEventListener("visibilitychange", now);
    const leaveLink = link.subscribe(now);
    const leaveJobs = changedJobs.subscribe((ids) => {
      const { follows } = latest.current;
      if (follows === "jobs" || (follows && ids.includes(follows.job))) started.soon();
    });
    return () => {
      started.stop();
      poller.current = null;
      document.removeEventListener("visibilitychange", now);
      leaveLink();
      leaveJobs();
    };
  }, [method, everyMs]);

  useLayoutEffect(() => poller.current?.now(), [method, everyMs, key]);

  if (!params) return { loading: false };
  const loading = result.key !== key;
  return { data: result.data, asked: result.asked, error: loading ? undefined : result.error, loading };
}
