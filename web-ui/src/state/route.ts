import { Store } from "./store";

export interface Route {
  path: string[];
  query: URLSearchParams;
}

type Query = Record<string, string | undefined>;

export const route = new Store(current());

addEventListener("hashchange", () => route.set(current()));

/** Empty values are left out. */
export function href(path: string[], query: Query = {}): string {
  const search = new URLSearchParams(Object.entries(query).flatMap(([name, value]) => (value ? [[name, value]] : [])));
  return `#/${path.map(encodeURIComponent).join("/")}${String(search) && "?"}${String(search)}`;
}

export function hrefWith(changes: Query): string {
  return href(route.value.path, { ...Object.fromEntries(route.value.query), ...changes });
}

export function go(target: string): void {
  location.hash = target;
}

/** Leaves no entry in the browser's history. */
export function replace(target: string): void {
  history.replaceState(null, "", target);
  route.set(current());
}

function current(): Route {
  const [path = "", ...query] = location.hash.slice(1).split("?");
  return { path: path.split("/").filter(Boolean).map(decode), query: new URLSearchParams(query.join("?")) };
}

function decode(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}
