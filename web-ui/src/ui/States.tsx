import type { ComponentChildren } from "preact";
import type { ApiError } from "../api/errors";
import { sentence } from "../model/format";
import type { Tone } from "../model/status";
import { useLive } from "../state/link";
import { Icon, type IconName } from "./Icon";
import { Prose } from "./Prose";

export function Empty({ icon, title, children }: { icon: IconName; title: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <span class="empty-icon">
        <Icon name={icon} />
      </span>
      <h3>{title}</h3>
      {children}
    </div>
  );
}

export function Note({ tone, children }: { tone: Tone; children: ComponentChildren }) {
  const alarming = tone === "bad" || tone === "warn";
  return (
    <div class={`note ${tone}`} role={tone === "bad" ? "alert" : undefined}>
      <Icon name={alarming ? "alert" : "info"} />
      <div>{typeof children === "string" ? <Prose text={children} /> : children}</div>
    </div>
  );
}

/** In place of data that has not come yet. */
export function Pending({ error }: { error?: ApiError }) {
  if (error) {
    return (
      <Empty icon="alert" title="This could not be loaded">
        <p>{sentence(error.message)} The page keeps trying.</p>
      </Empty>
    );
  }
  return (
    <div class="loading" role="status" aria-label="Loading">
      <i />
      <i />
      <i />
    </div>
  );
}

/** Above data that could not be read again. When the whole link is down, the page's banner says so instead. */
export function Outdated({ query }: { query: { data?: unknown; error?: ApiError } }) {
  const live = useLive();
  if (!live || !query.data || !query.error) return null;
  return <Note tone="warn">This may be out of date. {sentence(query.error.message)} The page keeps trying.</Note>;
}
