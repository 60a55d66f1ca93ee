import { defineConfig } from "@playwright/test";
import { chromiumLaunchOptions } from "./tooling/browsers.ts";

const PAGE = "**/demo*.spec.ts";
/** Setting up a user's project is most of their time. */
const NEWCOMERS = ["**/bundlers.spec.ts", "**/manual.spec.ts"];

export default defineConfig({
  testDir: "tests",
  testMatch: "**/*.spec.ts",
  // This only catches hangs. Speed is the benchmark's subject.
  timeout: 300_000,
  // One browser leaves a core idle while it starts or waits.
  workers: 2,
  projects: [
    // `npm test` runs only this one, and CI runs the others after it.
    { name: "package", testIgnore: [PAGE, ...NEWCOMERS] },
    // Its tests share a built site.
    { name: "page", testMatch: PAGE, workers: 1 },
    { name: "newcomers", testMatch: NEWCOMERS, workers: 1 },
  ],
  forbidOnly: true,
  reporter: "list",
  use: { launchOptions: chromiumLaunchOptions() },
});
