import { button, expect, field, jobState, logLines, region, test } from "./fixtures";

test("a job is submitted from the form, watched as its log grows, and cancelled", async ({ page, node, visit }) => {
  await visit("/submit");
  await field(page, "Command").fill(`echo "on GPU $CUDA_VISIBLE_DEVICES"; ${node.gate("grow")}; echo grown; sleep 300`);
  await field(page, "Name").fill("from-the-form");
  await field(page, "GPUs").fill("1");
  await field(page, "Walltime").fill("2h30m");
  await expect(region(page, "If submitted now")).toContainText("Can start now");
  await button(page, "Submit").click();

  await expect(logLines(page)).toContainText("on GPU 0");
  await expect(logLines(page)).not.toContainText("grown");
  node.open("grow");
  await expect(logLines(page)).toContainText("grown");
  await expect(jobState(page)).toHaveText("Running");

  const id = page.url().replace(/.*\//, "");
  await button(page, "Cancel").click();
  await button(page, `Cancel job ${id}`).click();
  await expect(jobState(page)).toHaveText("Cancelled");
  expect(await node.job(id)).toMatchObject({
    name: "from-the-form",
    state: "CANCELLED",
    gpus: 1,
    walltimeSeconds: 9000,
  });
});

test("the requirement and the amounts are checked as they are typed", async ({ page, visit }) => {
  await visit("/submit");
  const matches = region(page, "Matching nodes");
  await field(page, "Command").fill("true");

  await field(page, "Requirement").fill("ad.gpu_cout > 1");
  await expect(field(page, "Requirement")).toHaveAccessibleDescription(/Did you mean 'gpu_count'/);

  await field(page, "Requirement").fill("ad.cpu_cores > 1 && ad.gpu_count > 4");
  await expect(matches).toContainText("0 of 1");
  await expect(matches).toContainText("Fails ad.gpu_count > 4");
  await expect(region(page, "If submitted now")).toContainText("Fits no node");

  await field(page, "Requirement").fill("ad.gpu_count == 4");
  await expect(matches).toContainText("1 of 1");

  await field(page, "Memory").fill("lots");
  await expect(field(page, "Memory")).toHaveAccessibleDescription(/Expected a size/);
  await expect(button(page, "Submit")).toBeDisabled();
});

test("running a job again keeps its exact arguments and variables", async ({ page, node, visit }) => {
  const id = await node.berth(
    "submit",
    "-e",
    "COLOUR=teal",
    "sh",
    "-c",
    'echo "[$1] $COLOUR $BERTH_JOB_ID"',
    "-",
    "a  'b'",
  );
  await visit(`/jobs/${id}`);
  await page.getByRole("link", { name: "Run again" }).click();
  await expect(field(page, "Variables")).toHaveValue("COLOUR=teal");
  await field(page, "Name").fill("once-more");
  await page.keyboard.press("Control+Enter");

  await expect(page.getByRole("heading", { name: "once-more" })).toBeVisible();
  await expect
    .poll(() => logLines(page).textContent())
    .toMatch(new RegExp(`\\[a\\s\\s'b']\\steal\\s${Number(id) + 1}`));
});

test("a job script is run again with its directives", async ({ page, node, visit }) => {
  const text = '#!/bin/bash\n#SBATCH --array=1,4\necho "task $SLURM_ARRAY_TASK_ID"\n';
  await visit(`/submit?from=${await node.submit({ script: { text, file: "sweep.sbatch" } })}`);
  await expect(field(page, "Array indices")).toHaveValue("1,4");
  await field(page, "Name").fill("swept-again");
  await button(page, "Submit").click();

  await expect(page.getByRole("heading", { name: "swept-again" })).toBeVisible();
  await expect(jobState(page)).toHaveText("Completed");
  await expect(logLines(page)).toContainText(/task\s1/);
});

test("a schedule is made, listed and removed", async ({ page, node, visit }) => {
  await visit("/schedules");
  await page.getByRole("link", { name: "New schedule" }).click();
  await field(page, "Command").fill("true");
  await field(page, "Name").fill("new-year");
  await field(page, "Or a cron line").fill("0 0 1 1 *");
  await button(page, "Make the schedule").click();

  await expect(page.getByRole("row", { name: "new-year" })).toContainText("0 0 1 1 *");
  await button(page, "Remove").click();
  await button(page.getByRole("dialog"), "Remove").click();
  await expect(page.getByRole("heading", { name: "No schedules" })).toBeVisible();
  expect((await node.call("ListSchedules", {})).schedules).toEqual([]);
});

test("a draft outlasts a look at another page, but not its submission", async ({ page, visit }) => {
  await visit("/submit");
  await field(page, "Command").fill("echo drafted");
  await page.getByRole("navigation").getByRole("link", { name: "Nodes" }).click();
  await expect(field(page, "Command")).toHaveCount(0);
  await page.goBack();
  await expect(field(page, "Command")).toHaveValue("echo drafted");
  await button(page, "Submit").click();
  await expect(jobState(page)).toHaveText("Completed");
  await visit("/submit");
  await expect(field(page, "Command")).toHaveValue("");
});
