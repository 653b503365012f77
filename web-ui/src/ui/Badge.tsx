import type { Status } from "../model/status";
import { Icon } from "./Icon";

export function Badge({ status }: { status: Status }) {
  return (
    <span class={`badge ${status.tone}`}>
      <Icon name={status.icon} />
      {status.label}
    </span>
  );
}
