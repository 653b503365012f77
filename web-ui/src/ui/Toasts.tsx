import { asApiError } from "../api/errors";
import { sentence } from "../model/format";
import { Store, useStore } from "../state/store";
import { IconButton } from "./Button";
import { Icon } from "./Icon";
import { Prose } from "./Prose";

const SHOWN_MS = 5_000;
const MAX_SHOWN = 4;

interface Toast {
  id: number;
  tone: "good" | "warn" | "bad";
  text: string;
}

const toasts = new Store<Toast[]>([]);
let lastId = 0;

/** Good news goes by itself; anything else stays until it is dismissed. */
export function toast(tone: Toast["tone"], text: string): void {
  const id = ++lastId;
  toasts.set([...toasts.value, { id, tone, text: sentence(text) }].slice(-MAX_SHOWN));
  if (tone === "good") setTimeout(() => dismiss(id), SHOWN_MS);
}

export function toastFailure(failure: unknown): void {
  toast("bad", asApiError(failure).message);
}

function dismiss(id: number): void {
  toasts.set(toasts.value.filter((shown) => shown.id !== id));
}

export function Toasts() {
  return (
    <div class="toasts" aria-live="polite">
      {useStore(toasts).map(({ id, tone, text }) => (
        <div key={id} class={`toast ${tone}`}>
          <Icon name={tone === "good" ? "check" : "alert"} />
          <p>
            <Prose text={text} />
          </p>
          <IconButton icon="cross" label="Dismiss" onClick={() => dismiss(id)} />
        </div>
      ))}
    </div>
  );
}
