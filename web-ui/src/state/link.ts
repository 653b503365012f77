import type { Calls, Streams } from "berth-api";
import { Connection, type Stream } from "../api/connection";
import { ApiError, asApiError } from "../api/errors";
import { type Caller, hasSessionKey, readSession, socketUrl } from "../api/session";
import { forgetCluster, readWatch } from "./cluster";
import { Store, useStore } from "./store";

/** Three of the signs of life that Watch sends. */
const SILENCE_MS = 15_000;
const FIRST_RETRY_MS = 500;
const LAST_RETRY_MS = 5_000;

export type Link =
  | { state: "starting" }
  | { state: "signed-out"; reason: string }
  | { state: "live" }
  /** `since` is when the data was last known to be current, if it ever was. */
  | { state: "stale"; reason: string; connected: boolean; since?: number };

export const link = new Store<Link>({ state: "starting" });
export const caller = new Store<Caller | undefined>(undefined);

let connection: Connection | undefined;
let currentAt: number | undefined;
let running = new AbortController();

/** Connects afresh, and from then on whenever the link breaks, until the node says that nobody is signed in. */
export function connect(): void {
  running.abort();
  connection?.close();
  running = new AbortController();
  void keepConnected(running.signal);
}

export function call<M extends keyof Calls>(method: M, params: Calls[M]["request"]): Promise<Calls[M]["response"]> {
  return connection?.call(method, params) ?? Promise.reject(notConnected());
}

export function stream<M extends keyof Streams>(
  method: M,
  params: Streams[M]["request"],
  onMessage: (message: Streams[M]["response"]) => void,
): Stream {
  return (
    connection?.stream(method, params, onMessage) ?? { ended: Promise.reject(notConnected()), cancel: () => undefined }
  );
}

export function useCaller(): Caller {
  return useStore(caller) ?? { user: "", admin: false, node: "" };
}

export function useLive(): boolean {
  return useStore(link).state === "live";
}

async function keepConnected(signal: AbortSignal): Promise<void> {
  for (let pause = FIRST_RETRY_MS; ; pause = Math.min(pause * 2, LAST_RETRY_MS)) {
    try {
      const session = await readSession();
      signal.throwIfAborted();
      if (!session.signedIn) {
        signedOut(hasSessionKey() ? session.reason : "");
        return;
      }
      await watch(await Connection.open(socketUrl(), SILENCE_MS), session, signal);
    } catch (failure) {
      if (signal.aborted) return;
      if (link.value.state === "live") pause = FIRST_RETRY_MS;
      link.set({ state: "stale", reason: asApiError(failure).message, connected: false, since: currentAt });
    }
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}

/** Watch is the link's heartbeat too, so the connection lasts as long as it does, and its end is always a failure. */
async function watch(opened: Connection, who: Caller, signal: AbortSignal): Promise<never> {
  let silence = setTimeout(() => opened.close(), SILENCE_MS);
  try {
    signal.throwIfAborted();
    connection = opened;
    caller.set(who);
    const read = readWatch();
    let announced = false;
    await opened.stream("Watch", { changesOnly: true, idsOnly: true }, (event) => {
      clearTimeout(silence);
      silence = setTimeout(() => opened.close(), SILENCE_MS);
      read(event);
      if (event.notice) {
        link.set({ state: "stale", reason: event.notice, connected: true, since: currentAt });
      } else {
        currentAt = Date.now();
        // Also when one live connection replaces another, as the cue to read everything again.
        if (!announced || link.value.state !== "live") link.set({ state: "live" });
        announced = true;
      }
    }).ended;
    throw new ApiError("UNAVAILABLE", "The node is stopping.");
  } finally {
    clearTimeout(silence);
    opened.close();
    if (connection === opened) connection = undefined;
  }
}

function signedOut(reason: string): void {
  currentAt = undefined;
  link.set({ state: "signed-out", reason });
  caller.set(undefined);
  forgetCluster();
}

function notConnected(): ApiError {
  return new ApiError("UNAVAILABLE", "There is no connection to the node.");
}
