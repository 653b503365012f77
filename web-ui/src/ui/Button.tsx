import type { ComponentChildren } from "preact";
import { Icon, type IconName } from "./Icon";

interface Props {
  icon?: IconName;
  kind?: "primary" | "danger";
  disabled?: boolean;
  /** Without it or `href`, the button submits its form. */
  onClick?: () => void;
  href?: string;
  children: ComponentChildren;
}

export function Button({ icon, kind, disabled, onClick, href, children }: Props) {
  const content = [icon && <Icon name={icon} />, children];
  const classes = `button ${kind ?? ""}`;
  return href ? (
    <a class={classes} href={href}>
      {content}
    </a>
  ) : (
    <button class={classes} type={onClick ? "button" : "submit"} disabled={disabled} onClick={onClick}>
      {content}
    </button>
  );
}

export function IconButton({ icon, label, onClick }: { icon: IconName; label: string; onClick: () => void }) {
  return (
    <button class="icon-button" type="button" aria-label={label} title={label} onClick={onClick}>
      <Icon name={icon} />
    </button>
  );
}
