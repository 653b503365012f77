// Prints the figures of docs/dashboard.md. It judges none of them.
import type { Page } from "@playwright/test";
import { JOBS, withCrowdedNode } from "../e2e/crowd";
import { bareTest, expect, logLines, signIn, test } from "../e2e/fixtures";

const ROUNDS = 9;

function report(what: string, milliseconds: number[]): void {
  const sorted = milliseconds.map(Math.round).sort((a, b) => a - b);
  console.log(`${what}: median ${String(sorted[sorted.length >> 1])} ms, longest ${String(sorted.at(-1))} ms`);
}

type Step = { type: string } | { go: string } | { scrollToRow: number };

/** From the step to the frame that has this many of the selector, or one with this text. Timed within the page. */
function time(page: Page, step: Step, selector: string, wanted: number | string): Promise<number> {
  return page.evaluate(
    async ([step, selector, wanted]) => {
      const start = performance.now();
      if ("go" in step) location.hash = step.go;
      else if ("type" in step) {
        const input = document.querySelector("input[type=search]") as HTMLInputElement;
        input.value = step.type;
        input.dispatchEvent(new Event("input"));
      } else {
        const list = document.querySelector(".job-rows") as HTMLElement;
        list.scrollTo(0, step.scrollToRow * (list.querySelector(".job-row") as HTMLElement).offsetHeight);
      }
      for (let shown = false; !shown;) {
        const found = [...document.querySelectorAll(selector)];
        shown = found.length === wanted || found.some((element) => element.textContent === wanted);
        await new Promise(requestAnimationFrame);
      }
      return performance.now() - start;
    },
    [step, selector, wanted] as const,
  );
}

/** The times between frames, while scrolling something by 40 pixels in each. */
function frames(page: Page, seconds: number, scrolled?: string): Promise<number[]> {
  return page.evaluate(
    async ([seconds, scrolled]) => {
      const gaps: number[] = [];
      const end = performance.now() + seconds * 1000;
      for (let last = performance.now(); last < end; last += gaps.at(-1) ?? 0) {
        if (scrolled) document.querySelector(scrolled)?.scrollBy(0, 40);
        await new Promise(requestAnimationFrame);
        gaps.push(performance.now() - last);
      }
      return gaps;
    },
    [seconds, scrolled] as const,
  );
}

bareTest("100,000 jobs and 1,000 GPUs", ({ page }) =>
  withCrowdedNode(async (node) => {
    await signIn(page, node);
    const times = new Map<string, number[]>();
    const record = async (what: string, taken: Promise<number>) =>
      times.set(what, [...(times.get(what) ?? []), await taken]);
    for (let round = 1; round <= ROUNDS; round++) {
      const row = (round * JOBS) / (ROUNDS + 1);
      await record("Open the queue", time(page, { go: "/jobs?state=queued" }, ".title b", "n1x"));
      await record("Jump in it", time(page, { scrollToRow: row }, ".title b", `n${row}x`));
      await record("Search it", time(page, { type: `n${round}777x` }, ".title b", `n${round}777x`));
      await record("Open all jobs", time(page, { go: "/jobs?state=all" }, ".title b", `n${JOBS}x`));
      await record("Search them", time(page, { type: `n${round}888x` }, ".title b", `n${round}888x`));
      await record("Open the cluster", time(page, { go: "/" }, ".square", 1000));
      await record("Filter the GPUs", time(page, { type: "ada" }, ".square", 600));
    }
    for (const [what, taken] of times) report(what, taken);
    await time(page, { go: "/?view=tiles" }, ".tile", 1000);
    report("A frame, scrolling 1,000 tiles", await frames(page, 5, "main"));
    await time(page, { go: "/jobs?state=queued" }, ".title b", "n1x");
    report("A frame, scrolling the queue", await frames(page, 5, ".job-rows"));
    await page.close();
  }),
);

test("a log of 50 MB a second", async ({ page, node, visit }) => {
  const flood = `
    const burst = Buffer.alloc(5e6, "a line of a very talkative job, which goes on for about eighty characters or so\\n");
    const start = Date.now();
    for (let i = 1; i <= 200; i++) {
      require("fs").writeSync(1, burst);
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Math.max(0, start + i * 100 - Date.now()));
    }
    console.log("wrote", Math.round(1e6 / (Date.now() - start)), "MB/s");`;
  await visit(`/jobs/${await node.submit({ argv: [process.execPath, "-e", flood] })}`);
  await expect(logLines(page)).toContainText("talkative");
  report("A frame, following the log", await frames(page, 15));
  await expect(logLines(page)).toContainText("MB/s");
  console.log(/wrote.*MB\/s/.exec((await logLines(page).textContent()) ?? "")?.[0]);
});
