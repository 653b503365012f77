import { button, expect, field, jobNames, jobRows, jobState, logLines, region, test } from "./fixtures";

test("the queue is in run order with reasons, and a selection is held, released and reordered", async ({
  page,
  node,
  visit,
}) => {
  await visit("/jobs");
  await expect(page.getByRole("heading", { name: "Nothing runs or waits" })).toBeVisible();
  const wide = { command: "sleep 300", gpus: 3 };
  await node.submit({ ...wide, name: "hog" });
  await expect(jobRows(page)).toContainText(["Running"]);
  const late = await node.submit({ ...wide, name: "late", priority: 20 });
  const soon = await node.submit({ ...wide, name: "soon" });
  await expect(jobNames(page)).toHaveText(["hog", "soon", "late"]);
  await expect(jobRows(page).locator(".place")).toHaveText(["", "1", "2"]);
  await expect(jobRows(page).nth(1).locator(".detail")).toHaveText((await node.job(soon)).reason);

  await field(page, `Select job ${late}`).check();
  await button(page, "Priority").click();
  await page.getByRole("textbox", { name: "Priority" }).fill("first");
  await button(page, "Set priority").click();
  await expect(page.getByRole("dialog")).toContainText("Expected a whole number");
  await page.getByRole("textbox", { name: "Priority" }).fill("1");
  await button(page, "Set priority").click();
  await expect(jobNames(page)).toHaveText(["hog", "late", "soon"]);

  await field(page, "Select all").click();
  await button(page, "Hold (2)").click();
  await expect(jobRows(page).locator(".state")).toHaveText(["Running", "Held", "Held"]);
  await field(page, "Select all").click();
  await button(page, "Release (2)").click();
  await expect(jobRows(page).locator(".state")).toHaveText(["Running", "Queued", "Queued"]);
  await field(page, "Select all").click();
  await button(page, "Cancel").click();
  await button(page, "Cancel 3 jobs").click();
  await expect(jobRows(page)).toHaveCount(0);
});

test("filters live in the address, and the keyboard alone reaches a job", async ({ page, node, visit }) => {
  for (const name of ["red fox", "red deer", "grey fox"]) await node.submit({ name, command: "true", hold: true });
  await visit("/");
  await page.keyboard.type("gj");
  await expect(jobRows(page)).toHaveCount(3);
  await page.keyboard.type("/fox");
  await expect(jobNames(page)).toHaveText(["red fox", "grey fox"]);
  expect(page.url()).toMatch(/#\/jobs\?q=fox$/);

  await page.reload();
  await expect(page.getByRole("searchbox")).toHaveValue("fox");
  await expect(jobNames(page)).toHaveText(["red fox", "grey fox"]);
  await page.keyboard.type("jxj");
  await expect(page.getByRole("toolbar")).toContainText("1 job selected");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { name: "grey fox" })).toBeVisible();
});

test("jobs too large for one page of the API still fill the list", async ({ page, node, visit }) => {
  const requests = Array.from({ length: 12 }, (_, index) => ({
    name: `large-${index}`,
    command: `# ${"x".repeat(250_000)}`,
    hold: true,
  }));
  await node.call("SubmitBatch", { requests });
  expect((await node.call("ListQueue", {})).nextOffset).toBeGreaterThan(0);
  await visit("/jobs");
  await expect(jobNames(page)).toHaveText(requests.map(({ name }) => name));
});

test("a dead letter says why it failed, and its retry has a log of its own", async ({ page, node, visit }) => {
  const id = await node.submit({
    name: "flaky",
    command: "if [ -e mended ]; then echo second; else echo first; exit 3; fi",
  });
  const child = await node.submit({ name: "child", command: "true", after: [id] });
  await visit("/jobs?state=failed");
  await page.getByRole("link", { name: "flaky" }).click();
  await expect(page.getByRole("alert")).toContainText(/Why it failed.*3/);
  await expect(logLines(page)).toContainText("first");

  node.open("mended");
  await button(page, "Retry").click();
  await expect(jobState(page)).toHaveText("Completed");
  await expect(logLines(page)).toContainText("second");
  await expect(region(page, "Attempts").locator(".badge")).toHaveText(["Exit 0", "Exit 3"]);
  await field(page, "Attempt").selectOption("1");
  await expect(logLines(page)).toHaveText("first");

  await visit(`/jobs/${child}`);
  await expect(region(page, "Runs after")).toContainText(/flaky.*Completed/);
});

test("an array is one row with its progress, and each task has its log", async ({ page, node, visit }) => {
  const id = await node.submit({
    name: "sweep",
    command: "echo task {index}; case {index} in 1) exit 1;; 3) sleep 300;; esac",
    array: { first: 0, last: 3, step: 1 },
  });
  await visit("/jobs");
  await expect(jobRows(page)).toHaveText([/sweep.*2 of 4 done, 1 running, 1 failed/]);

  await visit(`/jobs/${id}`);
  await expect(logLines(page)).toHaveText("task 1");
  await field(page, "Task").selectOption("2");
  await expect(logLines(page)).toHaveText("task 2");
  await field(page, "State").selectOption("Running");
  await expect(region(page, "Tasks").getByRole("link", { name: `${id}.` })).toHaveText([`${id}.3`]);
});

test("a gang's log is shown whole, or for one rank", async ({ page, node, visit }) => {
  await visit(`/jobs/${await node.submit({ command: "echo hello", nodes: 1 })}`);
  await expect(logLines(page)).toHaveText("[0] hello");
  await field(page, "Rank").selectOption("Rank 0");
  await expect(logLines(page)).toHaveText("hello");
  await visit("/jobs?state=completed");
  await expect(jobRows(page).first()).toContainText(/gang.*1 of 1 done/);
});

test("a range of the queue is selected whole, though most of it was never in sight", async ({ page, node, visit }) => {
  const requests = Array.from({ length: 400 }, (_, index) => ({ name: `row-${index}`, command: "true", hold: true }));
  await node.call("SubmitBatch", { requests });
  await visit("/jobs");
  await jobRows(page).nth(10).getByRole("checkbox").check();
  await page.locator(".job-rows").evaluate((rows) => rows.scrollTo(0, rows.scrollHeight));
  await jobRows(page)
    .filter({ hasText: "row-399" })
    .getByRole("checkbox")
    .click({ modifiers: ["Shift"] });
  await expect(page.getByRole("toolbar")).toContainText("390 jobs selected");
});

test("while a new filter has no answer, the old rows cannot be selected", async ({ page, node, visit }) => {
  for (const name of ["wanted", "other"]) await node.submit({ name, command: "true", hold: true });
  await visit("/jobs");
  await expect(field(page, "Select all")).toBeVisible();
  process.kill(node.pid, "SIGSTOP");
  try {
    await page.getByRole("searchbox").fill("wanted");
    await expect(page.getByRole("grid").getByRole("checkbox")).toHaveCount(0, { timeout: 10_000 });
    await expect(jobNames(page)).toHaveText(["wanted", "other"]);
  } finally {
    process.kill(node.pid, "SIGCONT");
  }
  await field(page, "Select all").click();
  await expect(page.getByRole("toolbar")).toContainText("1 job selected");
});

test("markup in a name, a command or a log stays text", async ({ page, node, visit }) => {
  const markup = "<img src=x onerror=alert(1)>";
  const id = await node.submit({ name: markup, command: `echo '${markup}'; sleep 300`, gpus: 1 });
  for (const [route, shownIn] of [
    ["/", ".tile .holder"],
    ["/jobs", ".job-rows"],
    [`/jobs/${id}`, "h1"],
    [`/jobs/${id}`, ".xterm-rows"],
    [`/jobs/${encodeURIComponent(markup)}`, "h1"],
  ] as const) {
    await visit(route);
    await expect(page.locator(shownIn)).toContainText(markup);
    await expect(page.locator("main img")).toHaveCount(0);
  }
});
