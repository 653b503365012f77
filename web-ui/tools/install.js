// Runs `npm ci` unless node_modules already matches the lock file. With --omit=dev, what the bundle needs is enough.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";

const STAMP = "node_modules/.installed";

const lock = createHash("sha256").update(readFileSync("package-lock.json")).digest("hex");
const scope = process.argv.includes("--omit=dev") ? "--omit=dev" : "--include=dev";
const installed = existsSync(STAMP) ? readFileSync(STAMP, "utf8") : "";

if (installed !== `${lock} ${scope}` && installed !== `${lock} --include=dev`) {
  const npm = spawnSync("npm", ["ci", scope, "--prefer-offline", "--loglevel=error"], {
    stdio: "inherit",
    timeout: 300_000,
  });
  if (npm.status !== 0) process.exit(1);
  writeFileSync(STAMP, `${lock} ${scope}`);
}
