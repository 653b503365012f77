import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Card, TestNode } from "./node";

export { expect };

const UNUSED: Card = { utilization: 0, usedMebibytes: 0 };

/** The last has an outsider. */
export const CARDS = [UNUSED, UNUSED, UNUSED, { utilization: 90, usedMebibytes: 40960 }];

function findChromium(): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const found = names.flatMap((name) => folders.map((folder) => join(folder, name))).find((path) => existsSync(path));
  if (!found) throw new Error("There is no chromium on the PATH. On Debian: sudo apt-get install chromium");
  return found;
}

interface Fixtures {
  /** The browser itself logs each request that fails. A test that causes some names them here; any other error fails it. */
  expectedErrors: RegExp[];
}

/** With no node. */
export const bareTest = base.extend<Fixtures>({
  launchOptions: [
    ({ launchOptions }, use) =>
      use({ ...launchOptions, executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic"] }),
    { scope: "worker" },
  ],
  expectedErrors: [
    async ({ context }, use) => {
      const expected: RegExp[] = [];
      const errors: string[] = [];
      context.on("console", (message) => ["error", "warning"].includes(message.type()) && errors.push(message.text()));
      context.on("weberror", (error) => errors.push(error.error().stack ?? error.error().message));
      context.on("request", (request) => {
        if (!/^(blob:)?http:\/\/127\.0\.0\.1:/.test(request.url())) errors.push(`a request for ${request.url()}`);
      });
      await use(expected);
      await context.close();
      expect(errors.filter((error) => !expected.some((pattern) => pattern.test(error)))).toEqual([]);
    },
    { auto: true },
  ],
});

/** The tests share one node with four GPUs, and each finds its queue empty. */
export const test = bareTest.extend<{ node: TestNode; visit: (route: string) => Promise<void> }, { shared: TestNode }>({
  shared: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const node = new TestNode("cpus: 16", "kill_grace: 1s");
      node.reportGpus(CARDS);
      await node.start();
      await use(node);
      await node.remove();
    },
    { scope: "worker", timeout: 300_000 },
  ],
  node: async ({ shared }, use) => {
    await use(shared);
    await shared.cancelAll();
  },
  /** As an admin. */
  visit: async ({ page, node }, use) => {
    await signIn(page, node);
    await use(async (route) => {
      await page.goto(`${node.url}#${route}`);
    });
  },
});

export async function signIn(page: Page, node: TestNode): Promise<void> {
  const { code } = await node.call("CreateSignInCode", {});
  await page.goto(`${node.url}#/sign-in?code=${code}`);
  await expect(linkState(page)).toHaveText("Live");
}

export const linkState = (page: Page) => page.locator(".link-state b");
export const jobState = (page: Page) => page.locator(".page-header .badge");
export const jobRows = (page: Page) => page.getByRole("rowgroup").getByRole("row");
export const jobNames = (page: Page) => jobRows(page).locator(".title b");
export const logLines = (page: Page) => page.locator(".xterm-rows");
export const region = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
export const button = (within: Page | Locator, name: string) => within.getByRole("button", { name, exact: true });
export const field = (page: Page, name: string) => page.getByLabel(name, { exact: true });
