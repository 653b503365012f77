import { bareTest, button, expect, field, region, signIn } from "./fixtures";
import { TestNode } from "./node";
import { BATCH_ID, StandInSlurm } from "./slurm";

const test = bareTest.extend<{ node: TestNode; slurm: StandInSlurm }>({
  node: async ({ page }, use) => {
    const node = new TestNode("gpus: 0", "pools: [{name: hpc, kind: slurm, cpus: 2, walltime: 4h, idle_timeout: 2s}]");
    await node.start();
    await use(node);
    // An open page would log its attempts to reconnect.
    await page.close();
    await node.remove();
  },
  slurm: async ({ node }, use) => {
    const slurm = new StandInSlurm(node);
    await use(slurm);
    slurm.endPilot();
  },
});

test("a failing pool shows Slurm's words, pauses, and once an admin resumes it, gets a pilot", async ({
  page,
  node,
  slurm,
}) => {
  test.slow();
  await signIn(page, node);
  await page.keyboard.type("gp");
  const pool = region(page, "hpc");
  await expect(pool).toContainText(/Active.*Slurm, from test-node.*0 of at most 1.*2 CPUs, 4h/);
  await expect(button(pool, "Resume")).toHaveCount(0);

  const refusal = "sbatch: error: <b>Invalid account</b>";
  slurm.refuse(refusal);
  await node.submit({ command: node.gate("seen"), require: "ad.pool == 'hpc'" });
  await expect(pool.locator("pre")).toContainText(refusal);

  slurm.lose();
  await expect(pool.locator("header .badge")).toHaveText("Paused", { timeout: 90_000 });
  await expect(pool.getByRole("alert")).toContainText("3 pilots in a row failed");

  await button(page, "Sign out").click();
  await field(page, "Token").fill((await node.call("CreateToken", { user: "bob" })).bearer);
  await button(page, "Sign in").click();
  await expect(pool).toContainText("Paused");
  await expect(button(pool, "Resume")).toHaveCount(0);
  await button(page, "Sign out").click();
  await expect(field(page, "Token")).toBeVisible();
  await signIn(page, node);
  await page.getByRole("link", { name: "Pools" }).click();

  slurm.run();
  await button(pool, "Resume").click();
  const pilot = pool.getByRole("row").filter({ hasText: BATCH_ID });
  await expect(pilot).toContainText("Joined", { timeout: 90_000 });
  await expect(pilot.getByRole("cell").last()).toHaveText("1");
  await expect(pool.locator("header .badge")).toHaveText("Active");

  await page.setViewportSize({ width: 360, height: 740 });
  expect(await page.locator("main").evaluate((main) => main.scrollWidth - main.clientWidth)).toBe(0);
  await page.getByRole("link", { name: "Nodes" }).click();
  const asNode = page.getByRole("row", { name: "pilot of hpc" });
  await expect(asNode).toContainText("Ready");

  node.open("seen");
  await expect(asNode).toHaveCount(0);
});
