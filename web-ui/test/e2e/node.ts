import type { Calls, Job } from "berth-api";
import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

const BERTH = join(import.meta.dirname, "../../../scripts/berth");

export interface Card {
  utilization: number;
  usedMebibytes: number;
  celsius?: number;
  /** By default an A100 of 80 GiB. */
  model?: { name: string; gibibytes: number };
}

const A100 = { name: "NVIDIA A100", gibibytes: 80 };

/** A real node in a home of its own, used through scripts/berth and the HTTP API. */
export class TestNode {
  readonly name = "test-node";
  readonly directory = mkdtempSync(join(tmpdir(), "berth-ui-"));
  private readonly home = join(this.directory, "home");

  constructor(...settings: string[]) {
    mkdirSync(this.home, { mode: 0o700 });
    const always = [`node_name: ${this.name}`, "ports: {gossip: 0, bus: 0, grpc: 0, metrics: 0}", "max_retries: 0"];
    writeFileSync(join(this.home, "config.yaml"), [...always, ...settings, ""].join("\n"));
  }

  get url(): string {
    return `http://127.0.0.1:${this.endpoint("http_port")}/`;
  }

  get pid(): number {
    return Number(this.endpoint("pid"));
  }

  /** Puts a stand-in for nvidia-smi on the node's PATH, which reports these cards, or fails. */
  reportGpus(cards: Card[] | "failure"): void {
    const describe = ({ utilization, usedMebibytes, celsius, model = A100 }: Card, index: number) =>
      `<gpu id="0:${index}:0.0"><product_name>${model.name}</product_name><uuid>GPU-${index}</uuid>
      <fb_memory_usage><total>${model.gibibytes * 1024} MiB</total><used>${usedMebibytes} MiB</used></fb_memory_usage>
      <utilization><gpu_util>${utilization} %</gpu_util></utilization>
      <temperature><gpu_temp>${celsius === undefined ? "N/A" : `${celsius} C`}</gpu_temp></temperature></gpu>`;
    const body =
      cards === "failure" ? "exit 15" : `echo '<nvidia_smi_log>${cards.map(describe).join("")}</nvidia_smi_log>'`;
    this.standIn("nvidia-smi", body);
  }

  /** Puts a shell script of this name ahead of any real tool on the node's PATH. */
  standIn(name: string, body: string): void {
    const tool = join(this.directory, name);
    writeFileSync(`${tool}.new`, `#!/bin/sh\n${body}\n`, { mode: 0o755 });
    renameSync(`${tool}.new`, tool);
  }

  async berth(...words: string[]): Promise<string> {
    const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("BERTH_"));
    const env = {
      ...Object.fromEntries(inherited),
      BERTH_HOME: this.home,
      // A test's node is gone before the optimizing compiler has earned back its cost.
      BERTH_JAVA_OPTIONS: "-XX:TieredStopAtLevel=1",
      PATH: `${this.directory}:${process.env.PATH ?? ""}`,
    };
    const { stdout } = await promisify(execFile)(BERTH, words, { env, cwd: this.directory, timeout: 300_000 });
    return stdout.trim();
  }

  /** As the node's owner, who is an admin. */
  async call<M extends keyof Calls>(method: M, request: Calls[M]["request"]): Promise<Calls[M]["response"]> {
    const token = readFileSync(join(this.home, "token"), "utf8").trim();
    const response = await fetch(`${this.url}api/v1/${method}`, {
      method: "POST",
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
      body: JSON.stringify(request),
    });
    if (!response.ok) throw new Error(`${method}: ${await response.text()}`);
    return (await response.json()) as Calls[M]["response"];
  }

  async submit(request: Calls["Submit"]["request"]): Promise<string> {
    return (await this.call("Submit", { cwd: this.directory, ...request })).id;
  }

  job(id: string): Promise<Job> {
    return this.call("GetJob", { id });
  }

  /** A shell command that waits until the gate of this name is opened, or the test's files are gone. */
  gate(name: string): string {
    return `while [ -d ${this.directory} ] && [ ! -e ${join(this.directory, name)} ]; do sleep 0.05; done`;
  }

  open(gate: string): void {
    writeFileSync(join(this.directory, gate), "");
  }

  async start(): Promise<void> {
    await this.berth("start", "--detach");
  }

  /** Leaves the node with nothing that runs or waits. */
  async cancelAll(): Promise<void> {
    const { jobs } = await this.call("ListQueue", {});
    await Promise.all(jobs.map(({ id }) => this.call("CancelJob", { id })));
    await Promise.all(jobs.map(({ id }) => this.call("WaitJob", { id })));
    if (jobs.length > 0) await this.cancelAll();
  }

  async remove(): Promise<void> {
    try {
      await this.berth("stop", "--now", "--kill");
    } finally {
      rmSync(this.directory, { recursive: true, force: true, maxRetries: 5 });
    }
  }

  private endpoint(field: string): string {
    return new RegExp(`^${field}=(.*)$`, "m").exec(readFileSync(join(this.home, "endpoint"), "utf8"))?.[1] ?? "";
  }
}
