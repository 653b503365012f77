import { recall, remember } from "../state/storage";
import { ApiError } from "./errors";

// All ports of a host share its cookies but not its storage, so the node wants this key beside the cookie.
export const SESSION_KEY = "berth.key";

const LIMIT_MS = 10_000;

export interface Caller {
  user: string;
  admin: boolean;
  node: string;
}

type Session = ({ signedIn: true } & Caller) | { signedIn: false; reason: string };

export function hasSessionKey(): boolean {
  return recall(SESSION_KEY) !== undefined;
}

export function socketUrl(): URL {
  const url = withKey("ws");
  url.protocol = url.protocol.replace("http", "ws");
  return url;
}

export function readSession(): Promise<Session> {
  return request("GET");
}

export async function createSession(proof: { code: string } | { token: string }): Promise<void> {
  remember(SESSION_KEY, (await request<{ key: string }>("POST", proof)).key);
}

export async function deleteSession(): Promise<void> {
  await request("DELETE");
  remember(SESSION_KEY, undefined);
}

function withKey(path: string): URL {
  const url = new URL(path, location.href);
  const key = recall(SESSION_KEY);
  if (key) url.searchParams.set("key", key);
  return url;
}

async function request<T>(method: string, body?: object): Promise<T> {
  const response = await fetch(withKey("session"), {
    method,
    headers: body && { "content-type": "application/json" },
    body: body && JSON.stringify(body),
    cache: "no-store",
    signal: AbortSignal.timeout(LIMIT_MS),
  }).catch(() => {
    throw new ApiError("UNAVAILABLE", "The node does not answer.");
  });
  const answer = (await response.json().catch(() => ({}))) as T & { error?: { code: string; message: string } };
  if (response.ok) return answer;
  throw new ApiError(
    answer.error?.code ?? "UNAVAILABLE",
    answer.error?.message ?? `The node's address answers with HTTP status ${response.status}.`,
  );
}
