import { defineConfig } from "@playwright/test";

export default defineConfig({
  outputDir: "target/test-results",
  reporter: "list",
  workers: 1,
  forbidOnly: true,
  timeout: 180_000,
  expect: { timeout: 30_000 },
  use: { viewport: { width: 1440, height: 900 }, actionTimeout: 30_000, screenshot: "only-on-failure" },
  projects: [
    { name: "unit", testDir: "test/unit" },
    { name: "e2e", testDir: "test/e2e" },
    { name: "measure", testDir: "test/measure" },
    { name: "screenshot", testDir: "test/screenshot" },
  ],
});
