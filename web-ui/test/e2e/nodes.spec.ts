import { button, expect, field, CARDS, jobState, region, test } from "./fixtures";

test("each GPU shows its holder and real use, and outsiders and sick cards are named", async ({
  page,
  node,
  visit,
}) => {
  await visit("/");
  const tile = (index: number) => region(page, node.name).getByRole("article", { name: `GPU ${index}` });
  await expect(tile(0)).toContainText("Free");

  const id = await node.submit({ name: "half-a-card", user: "ada", command: "sleep 300", gpus: 0.5, forceGpus: [0] });
  try {
    node.reportGpus(CARDS.with(0, { utilization: 37, usedMebibytes: 20480, celsius: 71 }));
    await expect(tile(0)).toContainText(
      new RegExp(`Busy.*half-a-card.*ada · job ${id}.*37% used.*50% held.*20 / 80 GiB.*71 °C`),
    );
    await expect(tile(1)).not.toContainText("Temperature");
    await expect(tile(3)).toContainText("Outsider");
    await expect(region(page, "Summary")).toContainText("1 withheld");
    await page.getByRole("link", { name: "Outsider 1" }).click();
    await expect(page.getByRole("article")).toHaveText([/GPU 3/]);
    await page.goBack();

    node.reportGpus("failure");
    await expect(tile(1)).toContainText("Sick");
  } finally {
    node.reportGpus(CARDS);
  }
  await expect(tile(1)).toContainText("Free");
  await expect(page.getByRole("figure").filter({ hasText: "GPUs" })).toContainText("Reserved 0.5");
  await expect(page.locator(".plot canvas")).toHaveCount(3);

  await visit("/usage");
  await expect(page.getByRole("row", { name: "ada" }).getByRole("cell").nth(3)).toHaveText("0.5");
});

test("a node's page says why a card is withheld and what is enforced", async ({ page, node, visit }) => {
  await visit(`/nodes/${node.name}`);
  await expect(region(page, "GPUs").locator(".note")).toHaveText(/GPU 3 is withheld: .*40 GiB/);
  await expect(region(page, "Enforcement")).toContainText(/MemoryBy .*KillBy .*GPUsCooperative/);
});

test("a job that has ended shows what it used", async ({ page, node, visit }) => {
  await visit(`/jobs/${await node.submit({ command: node.gate("measured") })}`);
  await expect(jobState(page)).toHaveText("Running");
  await expect(region(page, "Used")).toHaveCount(0);
  node.open("measured");
  await expect(region(page, "Used")).toContainText(/CPU time[\d.]+sPeak memory\d+ MiB$/);
  await expect(region(page, "Attempts")).toContainText("CPU time");
});

test("an admin drains a node with a reason, and resumes it", async ({ page, node, visit }) => {
  await visit(`/nodes/${node.name}`);
  await expect(region(page, "Ad")).toContainText(/ad\.gpu_count4/);
  await button(page, "Drain").click();
  await field(page, "Reason").fill("new fans");
  await page.keyboard.press("Enter");
  await expect(page.locator(".page-header .badge")).toHaveText(["Draining", "Leader"]);
  await expect(page.locator("main > .note")).toContainText("new fans");
  await expect(page.getByRole("article").first()).toContainText("Closed");

  await button(page, "Resume").click();
  await expect(page.locator(".page-header .badge")).toHaveText(["Ready", "Leader"]);
});

test("no page is wider than a phone", async ({ page, node, visit }) => {
  const id = await node.submit({ name: "long".repeat(60), command: `sleep 300 # ${"wide".repeat(200)}`, gpus: 1 });
  await page.setViewportSize({ width: 360, height: 740 });
  for (const [route, loaded] of [
    ["/", ".holder"],
    ["/jobs", ".job-rows .title"],
    [`/jobs/${id}`, ".xterm"],
    [`/submit?from=${id}`, ".matches li"],
    ["/nodes", "td"],
    [`/nodes/${node.name}`, ".holder"],
    ["/pools", ".empty"],
    ["/usage", "td"],
    ["/schedules", ".empty"],
  ] as const) {
    await visit(route);
    await expect(page.locator(loaded).first()).toBeVisible();
    const overflow = await page
      .locator("html, main")
      .evaluateAll((all) => all.map((box) => box.scrollWidth - box.clientWidth));
    expect(overflow, route).toEqual([0, 0]);
  }
});
