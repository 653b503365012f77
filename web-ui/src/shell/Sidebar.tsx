import { hasSessionKey } from "../api/session";
import { link, useCaller } from "../state/link";
import { href, route } from "../state/route";
import { signOut } from "../state/signIn";
import { useStore } from "../state/store";
import { theme, toggleTheme } from "../state/theme";
import { IconButton } from "../ui/Button";
import { Icon } from "../ui/Icon";
import { toastFailure } from "../ui/Toasts";
import { SECTIONS } from "./sections";
import { Shortcuts } from "./Shortcuts";

export function Sidebar() {
  const section = useStore(route).path[0];
  const { user, admin, node } = useCaller();
  const { state } = useStore(link);
  const dark = useStore(theme) === "dark";
  return (
    <aside class="sidebar">
      <a class="brand" href={href([])}>
        <img src="assets/icon.svg" alt="" />
        Berth
      </a>
      <nav aria-label="Sections">
        {SECTIONS.map(({ label, path, icon }) => (
          <a key={label} href={href(path)} aria-current={path[0] === section && "page"}>
            <Icon name={icon} />
            {label}
          </a>
        ))}
      </nav>
      <p class={`link-state ${state === "live" ? "good" : "warn"}`} title={`This page is served by ${node}`}>
        <b>{{ live: "Live", stale: "Stale", starting: "Connecting", "signed-out": "Connecting" }[state]}</b>
        <span class="clip">{node}</span>
      </p>
      <div class="account">
        <p class="who" title={user}>
          <b class="clip">{user}</b>
          <small>{admin ? "Admin" : "User"}</small>
        </p>
        <Shortcuts />
        <IconButton
          icon={dark ? "sun" : "moon"}
          label={`Use the ${dark ? "light" : "dark"} theme`}
          onClick={toggleTheme}
        />
        {hasSessionKey() && (
          <IconButton icon="exit" label="Sign out" onClick={() => void signOut().catch(toastFailure)} />
        )}
      </div>
    </aside>
  );
}
