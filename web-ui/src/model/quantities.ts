// Reads amounts in the forms that the command line takes. Each throws an error whose message is meant for the user.
import type { ArrayRange } from "berth-api";

const UINT32_MAX = 2 ** 32 - 1;
const MAX_LISTED = 10_000;
const MEBIBYTES: Record<string, number> = { k: 1 / 1024, m: 1, g: 1024, t: 1024 ** 2 };

export function parseDecimal(text: string): number {
  if (!/^(\d+\.?\d*|\.\d+)$/.test(text)) throw new Error("Expected a number, such as 2 or 0.5.");
  return bounded(Number(text));
}

export function parseWhole(text: string): number {
  if (!/^\d+$/.test(text)) throw new Error("Expected a whole number.");
  return bounded(Number(text));
}

export function parsePriority(text: string): number {
  if (!/^-?\d+$/.test(text) || Math.abs(Number(text)) > 1_000_000) {
    throw new Error("Expected a whole number from -1000000 to 1000000.");
  }
  return Number(text);
}

export function parseSeconds(text: string): number {
  const parts =
    /^()(\d+):([0-5]\d):([0-5]\d)$/.exec(text) ??
    /^()()()(\d+)$/.exec(text) ??
    /^(?=.)(?:(\d+)d *)?(?:(\d+)h *)?(?:(\d+)m *)?(?:(\d+)s)?$/i.exec(text);
  if (!parts) throw new Error("Expected a duration, such as 90s, 15m, 2h30m or 1d.");
  const part = (index: number) => Number(parts[index] ?? 0);
  return bounded(part(1) * 86_400 + part(2) * 3_600 + part(3) * 60 + part(4));
}

export function parseMebibytes(text: string): number {
  const parts = /^(\d+(?:\.\d+)?) *(?:([kmgt])(?:i?b)?)?$/.exec(text.toLowerCase());
  if (!parts) throw new Error("Expected a size, such as 512M or 8G.");
  return bounded(Math.ceil(Number(parts[1]) * (MEBIBYTES[parts[2] ?? "m"] ?? 1)));
}

export function parseRange(text: string): ArrayRange {
  if (!text.includes(",")) return parseRun(text);
  const indices = new Set<number>();
  for (const { first, last, step } of text.split(",").map((part) => parseRun(part.trim()))) {
    for (let index = first; index <= last; index += step) {
      if (indices.add(index).size > MAX_LISTED) throw new Error(`A list may name at most ${MAX_LISTED} indices.`);
    }
  }
  return { first: 0, last: 0, step: 0, indices: [...indices].sort((a, b) => a - b) };
}

function parseRun(text: string): ArrayRange {
  const parts = /^(\d+)(?:-(\d+)(?::([1-9]\d*))?)?$/.exec(text);
  if (!parts) throw new Error("Expected FIRST-LAST, FIRST-LAST:STEP or a list, such as 0-99 or 1,4-6.");
  const [, first, last = first, step = "1"] = parts;
  if (Number(last) < Number(first)) throw new Error("Expected the lower index first.");
  return { first: bounded(Number(first)), last: bounded(Number(last)), step: bounded(Number(step)), indices: [] };
}

export function writeRange({ first, last, step, indices }: ArrayRange): string {
  return indices.length > 0 ? indices.join(",") : `${first}-${last}${step > 1 ? `:${step}` : ""}`;
}

function bounded(value: number): number {
  if (value > UINT32_MAX) throw new Error("That is too large.");
  return value;
}
