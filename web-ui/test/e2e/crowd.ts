import { TestNode } from "./node";

export const JOBS = 100_000;
export const GPUS = 1_000;

const BATCH = 1_000;

/** Gives `use` a node on which the job "holder" has 600 of the GPUs, and jobs n1x, n2x and so on wait for it. */
export async function withCrowdedNode(use: (node: TestNode) => Promise<void>): Promise<void> {
  const node = new TestNode(`gpus: ${GPUS}`, "max_queue_size: 0");
  await node.start();
  try {
    await node.submit({ name: "holder", user: "ada", command: node.gate("never"), gpus: 600 });
    for (let first = 1; first <= JOBS; first += BATCH) {
      const requests = Array.from({ length: BATCH }, (_, index) => ({
        name: `n${first + index}x`,
        command: "true",
        gpus: 500,
      }));
      await node.call("SubmitBatch", { requests });
    }
    await use(node);
  } finally {
    await node.remove();
  }
}
