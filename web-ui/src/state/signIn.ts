import { asApiError } from "../api/errors";
import { createSession, deleteSession, SESSION_KEY } from "../api/session";
import { caller, connect } from "./link";
import { href, replace, route } from "./route";
import { Store } from "./store";

/** Why the latest link or token was refused. */
export const refusal = new Store("");

/** Connects, after redeeming the code of a link from `berth ui` if the address has one. */
export function startSession(): void {
  if (!redeemCode()) connect();
  route.subscribe(redeemCode);
  caller.subscribe((who) => {
    if (who) refusal.set("");
  });
  addEventListener("online", connect);
  addEventListener("storage", (event) => {
    // Another tab has signed in or out.
    if (event.key === SESSION_KEY) connect();
  });
}

export async function signIn(proof: { code: string } | { token: string }): Promise<void> {
  try {
    await createSession(proof);
    refusal.set("");
  } catch (failure) {
    refusal.set(asApiError(failure).message);
  }
  // An earlier session may still be good.
  connect();
}

export async function signOut(): Promise<void> {
  await deleteSession();
  connect();
}

function redeemCode(): boolean {
  if (route.value.path[0] !== "sign-in") return false;
  const code = route.value.query.get("code");
  replace(href([]));
  if (code) void signIn({ code });
  return Boolean(code);
}
