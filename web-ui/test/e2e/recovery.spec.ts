import { button, expect, jobState, linkState, logLines, test } from "./fixtures";

test("the page says that it is stale while the daemon is down, and then goes on by itself", async ({
  page,
  node,
  visit,
  expectedErrors,
}) => {
  const id = await node.submit({
    command: `echo before; ${node.gate("down")}; echo during; ${node.gate("up")}; echo after`,
  });
  await visit(`/jobs/${id}`);
  await expect(logLines(page)).toHaveText("before");

  expectedErrors.push(/ERR_CONNECTION_(REFUSED|RESET)|ERR_EMPTY_RESPONSE|status of 503|WebSocket connection/);
  await node.berth("stop", "--now");
  try {
    await expect(page.getByRole("alert")).toContainText(/Stale: this is how things stood at \d/);
    await expect(button(page, "Cancel")).toBeDisabled();
    node.open("down");
  } finally {
    await node.start();
  }

  await expect(linkState(page)).toHaveText("Live");
  await expect(page.getByRole("alert")).toHaveCount(0);
  node.open("up");
  await expect(logLines(page)).toHaveText("beforeduringafter");
  await expect(jobState(page)).toHaveText("Completed");
});

test("a quiet node stays live, and one that falls silent without closing the socket is noticed", async ({
  page,
  node,
  visit,
}) => {
  await page.clock.install();
  const opening = page.waitForEvent("websocket");
  await page.reload();
  const socket = await opening;
  await visit("/");
  await expect(linkState(page)).toHaveText("Live");
  for (let round = 0; round < 3; round++) {
    await socket.waitForEvent("framereceived", ({ payload }) => payload.includes('"method":"Watch"'));
    await page.clock.fastForward(6_000);
  }
  expect(socket.isClosed()).toBe(false);

  process.kill(node.pid, "SIGSTOP");
  try {
    await expect(async () => {
      await page.clock.fastForward(16_000);
      expect(await linkState(page).textContent()).toBe("Stale");
    }).toPass({ timeout: 30_000 });
  } finally {
    process.kill(node.pid, "SIGCONT");
  }
  await expect(linkState(page)).toHaveText("Live");
});
