import { readFileSync } from "node:fs";
import { button, expect, field, logLines, region, test } from "./fixtures";

test("colours and progress bars are drawn, streams can be told apart, and a download is exact", async ({
  page,
  node,
  visit,
}) => {
  const out = String.raw`\033[31mred\033[0m \033[38;2;1;200;3mexact\033[0m\nstep 10%%\rstep 99%%\n\377\n`;
  const id = await node.submit({ command: `printf '${out}'; echo complaint >&2` });
  await visit(`/jobs/${id}`);
  await expect(logLines(page).getByText("red")).toHaveCSS("color", "rgb(244, 127, 122)");
  await expect(logLines(page).getByText("exact")).toHaveCSS("color", "rgb(1, 200, 3)");
  await expect(logLines(page)).toContainText("step 99%");
  await expect(logLines(page)).not.toContainText("10%");

  await expect(region(page, "Log")).toContainText("kept apart");

  await field(page, "Stream").selectOption("stderr");
  await expect(logLines(page)).toHaveText("complaint");
  await expect(region(page, "Log")).not.toContainText("kept apart");

  await field(page, "Stream").selectOption("stdout");
  const saving = page.waitForEvent("download");
  await button(page, "Download").click();
  const download = await saving;
  expect(download.suggestedFilename()).toBe(`job-${id}-stdout.log`);
  expect(readFileSync(await download.path(), "latin1")).toBe(
    "\x1b[31mred\x1b[0m \x1b[38;2;1;200;3mexact\x1b[0m\nstep 10%\rstep 99%\n\xff\n",
  );
});

test("a progress bar wider than the screen is redrawn in place, and a long line that ends in CRLF stays", async ({
  page,
  node,
  visit,
}) => {
  const [bar, line] = ["=".repeat(300), "-".repeat(300)];
  const id = await node.submit({
    command: String.raw`printf '%s\r' '1 ${bar}' '2 ${bar}' '3 ${line}'; ${node.gate("crlf")}; printf '\nlast\n'`,
  });
  await visit(`/jobs/${id}`);
  await expect(logLines(page)).toHaveText(`3 ${line}`);
  node.open("crlf");
  await expect(logLines(page)).toHaveText(`3 ${line}last`);
});

test("scrolling back or searching pauses the log, and following again loses nothing", async ({ page, node, visit }) => {
  // It begins by asking for the alternate screen and the mouse, either of which would stop the wheel.
  const id = await node.submit({
    command: String.raw`printf '\033[?1049h\033[?1000h'; seq -f 'line %g.' 500; ${node.gate("more")}; echo written meanwhile; sleep 300`,
  });
  await visit(`/jobs/${id}`);
  const phase = region(page, "Log").locator(".badge");
  await expect(logLines(page)).toContainText("line 500.");
  await page.locator(".log-screen").hover();
  await page.mouse.wheel(0, -600);
  await expect(phase).toHaveText("Paused");

  node.open("more");
  await expect.poll(async () => atob((await node.job(id)).attempts[0]?.stdoutTail ?? "")).toContain("meanwhile");
  await expect(logLines(page)).not.toContainText("line 500.");
  await button(page, "Follow again").click();
  await expect(logLines(page)).toContainText("line 499.line 500.written meanwhile");

  await field(page, "Search the log").fill("line 77.");
  await expect(logLines(page)).toContainText("line 77.");
  await expect(region(page, "Log").locator("output")).toHaveText("1 of 1");
  await expect(phase).toHaveText("Paused");
});

test("a log can neither wipe what came before, nor stop lines from wrapping, nor hang the page", async ({
  page,
  node,
  visit,
}) => {
  const line = "=".repeat(300);
  const codes = String.raw`\033[?7l\033[?7h\033[?1049h\033[?1049l\033c\033[3J\033[2000000000b\033[2000000000S`;
  await visit(`/jobs/${await node.submit({ command: `echo first; printf '${codes}'; echo ${line}` })}`);
  await expect(logLines(page)).toHaveText(`first${line}`);
});

test("a job that writes about 50 MB a second leaves the page usable", async ({ page, node, visit }) => {
  const burst =
    "yes 'a line of a very talkative job, which goes on for about eighty characters or so' | head -c 5000000";
  const id = await node.submit({
    command: `echo ready; ${node.gate("flood")}; for i in $(seq 60); do ${burst}; sleep 0.08; done; echo; echo the end; sleep 300`,
  });
  let received = 0;
  page.on("websocket", (socket) => socket.on("framereceived", ({ payload }) => (received += payload.length)));
  await page.reload();
  await visit(`/jobs/${id}`);
  await expect(logLines(page)).toContainText("ready");
  node.open("flood");
  await expect(logLines(page)).toContainText("talkative");
  await button(page, "Use the dark theme").click();
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");

  await expect(logLines(page)).toContainText("the end");
  // Of the 300 MB that it wrote.
  expect(received).toBeGreaterThan(1e6);
  expect(received).toBeLessThan(100e6);
});
