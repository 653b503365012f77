// Retakes docs/images/dashboard.png: three real nodes and their jobs, with stand-ins for nvidia-smi.
import type { Gpu } from "berth-api";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { bareTest, expect, signIn } from "../e2e/fixtures";
import { type Card, TestNode } from "../e2e/node";

const PICTURE = join(import.meta.dirname, "../../../docs/images/dashboard.png");

/** Long enough for the charts to fill, and for a held card to count as idle. */
const SCENE_MS = 7 * 60_000;

const MACHINES = [
  { name: "atlas", cpus: 96, memory: "1T", cards: 8, model: { name: "NVIDIA H100 80GB HBM3", gibibytes: 80 } },
  { name: "borealis", cpus: 64, memory: "512G", cards: 4, model: { name: "NVIDIA A100-SXM4-40GB", gibibytes: 40 } },
  { name: "cirrus", cpus: 32, memory: "128G", cards: 4, model: { name: "NVIDIA GeForce RTX 4090", gibibytes: 24 } },
];

type Machine = (typeof MACHINES)[number];

function reading(model: Machine["model"], load: number, busy = true): Card {
  const utilization = busy ? Math.round(load * (82 + Math.random() * 16)) : 0;
  const usedMebibytes = Math.round(load * model.gibibytes * 700);
  return { model, utilization, usedMebibytes, celsius: 33 + Math.round(utilization * 0.4) };
}

/** Cards work as hard as they are held, but for bob's. On cirrus one has an outsider, and the last is gone. */
function readings({ name, model }: Machine, gpus: Gpu[]): Card[] {
  const cards = gpus.map((gpu) => reading(model, gpu.reserved, gpu.holders[0]?.user !== "bob"));
  return name === "cirrus" ? [...cards.slice(0, 2), reading(model, 0.8)] : cards;
}

async function freePort(): Promise<string> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return String(port);
}

async function submitJobs(master: TestNode): Promise<void> {
  const on = (name: string) => `ad.name == "${name}"`;
  const lasting = { command: `while [ -d ${master.directory} ]; do sleep 5; done`, cpus: 8, memoryMb: 32_768 };
  const array = { first: 0, last: 999, step: 1, indices: [] };
  for (const job of [
    { name: "llama-8b-sft", user: "ada", gpus: 4, cpus: 32, require: on("atlas") },
    { name: "vit-pretrain", user: "cy", gpus: 2, nodes: 2, require: `!(${on("cirrus")})` },
    { name: "notebook", user: "bob", gpus: 1, require: on("atlas") },
    { name: "whisper-eval", user: "eve", gpus: 0.5, require: on("cirrus") },
    { name: "embed-docs", user: "ada", gpus: 0.25, require: on("cirrus") },
    {
      name: "lr-sweep",
      user: "dee",
      gpus: 0.5,
      require: on("borealis"),
      array,
      command: "sleep $((12 + {index} * 7 % 23)); [ $(({index} % 11)) != 5 ]",
    },
    { name: "diffusion-xl", user: "eve", gpus: 8 },
    { name: "rlhf-reward", user: "cy", gpus: 4 },
  ]) {
    await master.submit({ ...lasting, ...job });
  }
}

bareTest("the cluster page", async ({ page }) => {
  bareTest.setTimeout(SCENE_MS * 3);
  const cluster = MACHINES.map((machine) => ({
    machine,
    node: new TestNode(`cpus: ${machine.cpus}`, `memory: ${machine.memory}`),
  }));
  const master = cluster[0]?.node as TestNode;
  try {
    for (const { machine, node } of cluster) {
      node.reportGpus(Array.from({ length: machine.cards }, () => reading(machine.model, 0)));
      const role = node === master ? ["--gossip-port", await freePort()] : ["--join", join(master.directory, "invite")];
      await node.berth("setup", "--non-interactive", "--bind-addr", "127.0.0.1", "--node-name", machine.name, ...role);
      await node.start();
      if (node === master) writeFileSync(join(master.directory, "invite"), await master.berth("nodes", "invite"));
    }
    const nodes = async () => (await master.call("ListNodes", {})).nodes;
    await expect.poll(async () => (await nodes()).filter(({ state }) => state === "READY").length).toBe(cluster.length);
    await submitJobs(master);
    const end = Date.now() + SCENE_MS;
    while (Date.now() < end) {
      await sleep(3_000);
      for (const { name, gpus } of await nodes()) {
        const found = cluster.find(({ machine }) => machine.name === name);
        found?.node.reportGpus(readings(found.machine, gpus));
      }
    }
    await signIn(page, master);
    await expect(page.locator(".tile.idle")).toContainText("notebook");
    await expect(page.locator(".plot canvas")).toHaveCount(3);
    await page.screenshot({ path: PICTURE });
    await page.close();
  } finally {
    for (const { node } of cluster.toReversed()) await node.remove();
  }
});
