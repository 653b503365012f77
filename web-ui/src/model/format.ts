const UNITS: [string, number][] = [
  ["d", 86_400],
  ["h", 3_600],
  ["m", 60],
  ["s", 1],
];

const numbers = [0, 1, 2, 3].map((digits) => new Intl.NumberFormat("en", { maximumFractionDigits: digits }));
const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" });
const calendar = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium", hourCycle: "h23" });

export function number(value: number, digits: 0 | 1 | 2 | 3 = 3): string {
  return numbers[digits]?.format(value) ?? String(value);
}

export function count(value: number, noun: string): string {
  return `${number(value)} ${noun}${value > 0 && value <= 1 ? "" : "s"}`;
}

export function percent(fraction: number): string {
  return `${Math.round(fraction * 100)}%`;
}

export function celsius(degrees: number): string {
  return `${degrees} °C`;
}

export function size(mebibytes: number): string {
  if (mebibytes < 1024) return `${number(mebibytes, 0)} MiB`;
  return mebibytes < 1024 ** 2 ? `${number(mebibytes / 1024, 1)} GiB` : `${number(mebibytes / 1024 ** 2, 1)} TiB`;
}

/** Both in GiB, as in "12 / 80 GiB". */
export function sizeOf(partMebibytes: number, wholeMebibytes: number): string {
  const gibibytes = (mebibytes: number) => number(mebibytes / 1024, mebibytes < 10 * 1024 ? 1 : 0);
  return `${gibibytes(partMebibytes)} / ${gibibytes(wholeMebibytes)} GiB`;
}

/** From the largest unit that is not zero, and in so many units at most, as in "2h 5m". */
export function duration(seconds: number, units = 2): string {
  let left = Math.max(0, Math.floor(seconds));
  const parts: string[] = [];
  for (const [unit, length] of UNITS.filter(([, length]) => length <= seconds).slice(0, units)) {
    if (left >= length) parts.push(`${Math.floor(left / length)}${unit}`);
    left %= length;
  }
  return parts.join(" ") || "0s";
}

/** In milliseconds. The API may give nine decimals, and only three are sure to be understood. */
export function instant(timestamp: string): number {
  return Date.parse(timestamp.replace(/(\.\d{3})\d+/, "$1"));
}

/** With the date, unless that is today's. */
export function moment(time: number, now: number): string {
  return (new Date(time).toDateString() === new Date(now).toDateString() ? clock : calendar).format(time);
}

export function fullMoment(time: number): string {
  return calendar.format(time);
}

/** Berth's reasons are written to follow other words; this lets one stand alone. */
export function sentence(text: string): string {
  // The first word may be a name, which must keep its case.
  const begun = text.replace(
    /^(its?|no|not|the|there|this|that|every|you|your|fits|needs|waits|waiting|held|cancelled|drained)(?= )/,
    capital,
  );
  return /[.?!]$/.test(begun) || !begun ? begun : `${begun}.`;
}

/** A command may be 256 KiB long, and a browser lays out all of it even where it is clipped. */
export function brief(text: string): string {
  return text.length > 300 ? `${text.slice(0, 300)}…` : text;
}

/** In the order given, as in "3, 0–2". */
export function ranges(indices: readonly number[]): string {
  const runs: [number, number][] = [];
  for (const index of indices) {
    const run = runs.at(-1);
    if (run && index === run[1] + 1) run[1] = index;
    else runs.push([index, index]);
  }
  return runs.map(([first, last]) => (first === last ? first : `${first}–${last}`)).join(", ");
}

function capital(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function sum<T>(items: readonly T[], amount: (item: T) => number): number {
  return items.reduce((total, item) => total + amount(item), 0);
}
