import { GPUS, JOBS, withCrowdedNode } from "./crowd";
import { bareTest as test, expect, jobNames, jobRows, signIn } from "./fixtures";

test("with 100,000 jobs and 1,000 GPUs, only what is in sight is read and drawn", async ({ page }) => {
  await withCrowdedNode(async (node) => {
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
    await page.getByRole("searchbox").fill("n12x");
    await expect(jobNames(page)).toHaveText(["n12x"]);
    expect(mostJobsRead).toBeGreaterThan(0);
    expect(mostJobsRead).toBeLessThanOrEqual(200);
    await page.close();
  });
});
