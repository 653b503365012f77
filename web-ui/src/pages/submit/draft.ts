import type { SubmitRequest } from "berth-api";
import { textFromBase64, textToBase64 } from "../../api/bytes";
import { duration } from "../../model/format";
import {
  parseDecimal,
  parseMebibytes,
  parsePriority,
  parseRange,
  parseSeconds,
  parseWhole,
  writeRange,
} from "../../model/quantities";

export type Request = Partial<SubmitRequest>;

/** How one input of the form stands for fields of the request. `write` gets trimmed text, and throws if that is bad. */
interface Binding {
  read: (request: Request) => string;
  write: (text: string) => Request;
}

type KeysOf<T> = {
  [K in keyof SubmitRequest]-?: SubmitRequest[K] extends T | undefined ? K : never;
}[keyof SubmitRequest];

const text = (key: KeysOf<string>): Binding => ({
  read: (request) => request[key] ?? "",
  write: (value) => ({ [key]: value }),
});

const flag = (key: KeysOf<boolean>): Binding => ({
  read: (request) => (request[key] ? "on" : ""),
  write: (value) => ({ [key]: value !== "" }),
});

const ids = (key: "after" | "afterAny"): Binding => ({
  read: (request) => request[key]?.join(", ") ?? "",
  write: (value) => ({ [key]: value.split(/[\s,]+/).filter(Boolean) }),
});

const amount = (key: KeysOf<number>, parse: (text: string) => number, show: (value: number) => string): Binding => ({
  read: (request) => (request[key] === undefined ? "" : show(request[key])),
  write: (value) => ({ [key]: value ? parse(value) : undefined }),
});

/** An edit also clears options that the form lacks, and that would overrule it. */
const dropping = ({ read, write }: Binding, cleared: Request): Binding => ({
  read,
  write: (value) => ({ ...cleared, ...write(value) }),
});

const unlessZero = (value: number) => (value ? String(value) : "");
const asDuration = (seconds: number) => (seconds ? duration(seconds, 4).replaceAll(" ", "") : "");
const asSize = (mebibytes: number) => (mebibytes % 1024 ? `${mebibytes}M` : mebibytes ? `${mebibytes / 1024}G` : "");

const BINDINGS = {
  command: {
    read: (request) => request.command ?? "",
    write: (command) => ({ command, argv: [], rawArgv: [], rawShell: false, commandLines: "", script: undefined }),
  },
  name: text("name"),
  cwd: {
    read: ({ cwd, rawCwd }) => cwd || textFromBase64(rawCwd ?? ""),
    write: (cwd) => ({ cwd, rawCwd: "" }),
  },
  gpus: dropping(amount("gpus", parseDecimal, unlessZero), { forceGpus: [], preferGpus: [] }),
  gpuModel: text("gpuModel"),
  gpuMemory: amount("gpuMemoryMb", parseMebibytes, asSize),
  gpuSlot: flag("gpuSlot"),
  cpus: amount("cpus", parseDecimal, String),
  memory: amount("memoryMb", parseMebibytes, asSize),
  walltime: amount("walltimeSeconds", parseSeconds, asDuration),
  exclusive: flag("exclusive"),
  require: text("require"),
  prefer: text("prefer"),
  priority: amount("priority", parsePriority, String),
  retries: amount("retries", parseWhole, String),
  delay: amount("delaySeconds", parseSeconds, asDuration),
  after: ids("after"),
  afterAny: ids("afterAny"),
  hold: flag("hold"),
  array: {
    read: ({ array }) => (array ? writeRange(array) : ""),
    write: (value) => ({ array: value ? parseRange(value) : undefined }),
  },
  maxRunning: amount("maxRunning", parseWhole, unlessZero),
  nodes: dropping(amount("nodes", parseWhole, unlessZero), { masterPort: 0 }),
  env: {
    read: ({ env = {}, rawEnv = [] }) =>
      [...Object.entries(env).map((pair) => pair.join("=")), ...rawEnv.map(textFromBase64)].join("\n"),
    write: (value) => ({ env: parseVariables(value), rawEnv: [] }),
  },
  output: {
    read: ({ output }) => textFromBase64(output ?? ""),
    write: (value) => ({ output: textToBase64(value) }),
  },
  every: amount("everySeconds", parseSeconds, asDuration),
  cron: text("cron"),
  timeZone: text("timeZone"),
} satisfies Record<string, Binding>;

export type Input = keyof typeof BINDINGS;
export type Draft = Record<Input, string>;

const INPUTS = Object.keys(BINDINGS) as Input[];

/** What a form begins with: nothing, or an earlier job's request and its command as that is displayed. */
export interface Origin {
  request: Request;
  command: string;
}

export function draftOf({ request, command }: Origin): Draft {
  return { ...(Object.fromEntries(INPUTS.map((input) => [input, BINDINGS[input].read(request)])) as Draft), command };
}

/** Only what was edited is written, so exact arguments, bytes and options that the form lacks are run again as they were. */
export function requestOf(draft: Draft, origin: Origin): { request: Request; errors: Partial<Draft> } {
  const before = draftOf(origin);
  const request = { ...origin.request };
  const errors: Partial<Draft> = {};
  for (const input of INPUTS.filter((name) => draft[name] !== before[name])) {
    try {
      Object.assign(request, BINDINGS[input].write(draft[input].trim()));
    } catch (error) {
      errors[input] = (error as Error).message;
    }
  }
  return { request, errors };
}

/** The options of an earlier job that go along although no input shows them. */
export function carriedOver(request: Request): string[] {
  return [
    request.caller && "the directory and environment of the shell that submitted it",
    request.commandLines && "its list of commands",
    request.script && "its script, as it was then",
    request.user && `the booking to ${request.user}`,
    request.forceGpus?.length && `forced GPUs ${request.forceGpus.join(", ")}`,
    request.preferGpus?.length && `preferred GPUs ${request.preferGpus.join(", ")}`,
    request.masterPort && `the rendezvous port ${request.masterPort}`,
    request.warningSignal && `the warning signal ${request.warningSignal}`,
  ].filter((option): option is string => Boolean(option));
}

function parseVariables(lines: string): Record<string, string> {
  const pairs = lines.split("\n").flatMap((line, index) => {
    if (!line.trim()) return [];
    const [, name, value = ""] = /^\s*([^=\s]+)=(.*)$/.exec(line) ?? [];
    if (!name) throw new Error(`Expected NAME=VALUE on line ${index + 1}.`);
    return [[name, value] as const];
  });
  return Object.fromEntries(pairs);
}
