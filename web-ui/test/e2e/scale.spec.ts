import { bareTest as test, expect, jobNames, jobRows, signIn } from "./fixtures";
import { TestNode } from "./node";

const JOBS = 100_000;
const GPUS = 1_000;
const BATCH = 1_000;

test("with 100,000 jobs and 1,000 GPUs, only what is in sight is read and drawn", async ({ page }) => {
  const node = new TestNode(`gpus: ${GPUS}`, "max_queue_size: 0");
  await node.start();
  try {
    await node.submit({ name: "holder", user: "ada", command: "sleep 300", gpus: 600 });
    for (let first = 1; first <= JOBS; first += BATCH) {
      const requests = Array.from({ length: BATCH }, (_, index) => ({
        name: `n${first + index}x`,
        command: "true",
        gpus: 500,
      }));
      await node.call("SubmitBatch", { requests });
    }
    let mostJobsRead = 0;
    page.on("websocket", (socket) =>
      socket.on("framereceived", ({ payload }) => {
        mostJobsRead = Math.max(mostJobsRead, String(payload).split('"submitTime"').length - 1);
      }),
    );

    await signIn(page, node);
    await expect(page.locator(".square")).toHaveCount(GPUS);
    await page.getByRole("searchbox").fill("holder");
    await expect(page.locator(".square")).toHaveCount(600);

    await page.goto(`${node.url}#/jobs?state=queued`);
    await expect(page.getByText("100,000 jobs")).toBeVisible();
    await page.getByRole("rowgroup").evaluate((list) => list.scrollTo(0, list.scrollHeight / 2));
    await expect(jobNames(page).filter({ hasText: "n50001x" })).toBeInViewport();
    await page.getByRole("rowgroup").press("End");
    await expect(jobNames(page).last()).toHaveText(`n${JOBS}x`);
    expect(await jobRows(page).count()).toBeLessThan(40);

    await page.getByRole("searchbox").fill("n77777x");
    await expect(jobNames(page)).toHaveText(["n77777x"]);
    await expect(jobRows(page).locator(".place")).toHaveText("77,777");

    await page.goto(`${node.url}#/jobs?state=all`);
    await expect(jobNames(page).first()).toHaveText(`n${JOBS}x`);
    await page.getByRole("link", { name: "Older" }).click();
    await expect(jobNames(page).first()).toHaveText(`n${JOBS - 100}x`);
    expect(mostJobsRead).toBeGreaterThan(0);
    expect(mostJobsRead).toBeLessThanOrEqual(200);
  } finally {
    await page.close();
    await node.remove();
  }
});
