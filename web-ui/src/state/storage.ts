// A browser may refuse storage. What is remembered then lasts as long as the page.
const fallback = new Map<string, string | undefined>();

export function recall(name: string): string | undefined {
  try {
    return localStorage.getItem(name) ?? fallback.get(name);
  } catch {
    return fallback.get(name);
  }
}

export function remember(name: string, value: string | undefined): void {
  try {
    if (value === undefined) localStorage.removeItem(name);
    else localStorage.setItem(name, value);
  } catch {
    fallback.set(name, value);
  }
}
