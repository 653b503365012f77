import { button, expect, field, jobRows, linkState, region, test } from "./fixtures";

test("the link from `berth ui` signs in once, and leaves its code nowhere", async ({
  page,
  context,
  node,
  expectedErrors,
}) => {
  const link = await node.berth("ui", "--no-open");
  await page.goto(link);
  await expect(page.getByRole("heading", { name: "Cluster" })).toBeVisible();
  expect(page.url()).toBe(`${node.url}#/`);
  expect(await context.cookies()).toMatchObject([{ httpOnly: true, sameSite: "Strict" }]);

  await page.reload();
  await button(page, "Sign out").click();
  await expect(page.getByRole("heading", { name: "Sign in to Berth" })).toBeVisible();
  expect(await context.cookies()).toEqual([]);

  expectedErrors.push(/status of 401/);
  await page.goto(link);
  await expect(page.getByRole("alert")).toContainText("berth ui");
});

test("a user with a token sees only what they may do, until it is revoked", async ({ page, node, expectedErrors }) => {
  const theirs = await node.submit({ name: "not-bobs", command: "true", hold: true });
  const { bearer, token } = await node.call("CreateToken", { user: "bob" });
  await page.goto(`${node.url}#/jobs/${theirs}`);

  expectedErrors.push(/status of 401/);
  await field(page, "Token").fill("mistyped");
  await button(page, "Sign in").click();
  await expect(page.getByRole("alert")).toContainText("token");
  await field(page, "Token").fill(bearer);
  await button(page, "Sign in").click();

  await expect(region(page, "Log")).toContainText("This log is private");
  await expect(page.locator(".page-header .button")).toHaveCount(0);

  await page.getByRole("link", { name: "Nodes" }).click();
  await expect(page.getByRole("row", { name: node.name })).toBeVisible();
  await expect(button(page, "Drain")).toHaveCount(0);

  await page.goto(`${node.url}#/submit`);
  await field(page, "Command").fill("echo from bob");
  await field(page, "GPUs").fill("64");
  await button(page, "Submit").click();
  await expect(button(page, "Cancel")).toBeVisible();
  await page.goto(`${node.url}#/jobs`);
  await expect(jobRows(page)).toHaveCount(2);
  await expect(jobRows(page).filter({ has: page.getByRole("checkbox") })).toHaveText([/echo from bob/]);

  await node.call("RevokeToken", { id: token?.id });
  await expect(page.getByRole("alert")).toContainText("revoked");
  await expect(linkState(page)).toHaveCount(0);
});

test("the page comes under a strict policy, and is sent again only when it has changed", async ({ request, node }) => {
  for (const path of ["", "assets/app.js"]) {
    const headers = (await request.get(node.url + path)).headers();
    expect(headers["content-security-policy"]).toMatch(/^default-src 'none'.*frame-ancestors 'none'/);
    expect(headers["content-security-policy"]).not.toContain("unsafe");
    expect(headers).toMatchObject({
      "x-content-type-options": "nosniff",
      "cache-control": "no-cache",
      "content-encoding": "gzip",
    });
    expect((await request.get(node.url + path, { headers: { "if-none-match": headers.etag ?? "" } })).status()).toBe(
      304,
    );
  }
  const plain = await request.get(node.url, { headers: { "accept-encoding": "gzip;q=0", "if-none-match": '"other"' } });
  expect(plain.headers()["content-encoding"]).toBeUndefined();
  expect(await plain.text()).toContain("<title>Berth</title>");
});
