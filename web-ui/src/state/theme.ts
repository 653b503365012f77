import { recall, remember } from "./storage";
import { Store } from "./store";

const STORED = "berth.theme";
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

export const theme = new Store(apply());

systemIsDark.addEventListener("change", () => theme.set(apply()));

/** A choice that agrees with the system is forgotten, so that the page follows the system again. */
export function toggleTheme(): void {
  const chosen = theme.value === "dark" ? "light" : "dark";
  remember(STORED, (chosen === "dark") === systemIsDark.matches ? undefined : chosen);
  theme.set(apply());
}

/** The value of a design token, for what is not styled by CSS. */
export function token(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

function apply(): "light" | "dark" {
  const stored = recall(STORED);
  const name = (stored ? stored === "dark" : systemIsDark.matches) ? "dark" : "light";
  document.documentElement.dataset.theme = name;
  return name;
}
