import { defineConfig } from "@playwright/test";
import { chromiumLaunchOptions } from "./tooling/browsers.ts";

/** These mostly wait, for an install or for a stalled download, so CI runs them after `npm test`. */
const NEWCOMERS = ["**/demo-downloads.spec.ts", "**/demo-faults.spec.ts", "**/manual.spec.ts"];

export default defineConfig({
  testDir: "tests",
  testMatch: "**/*.spec.ts",
  // This only catches hangs. Speed is the benchmark's subject.
  timeout: 300_000,
  // One browser leaves a core idle while it starts or waits.
  workers: 2,
  projects: [
    // The tests of one project share a built site.
    { name: "page", testMatch: "**/demo*.spec.ts", testIgnore: NEWCOMERS, workers: 1 },
    { name: "package", testIgnore: ["**/demo*.spec.ts", ...NEWCOMERS] },
    { name: "newcomers", testMatch: NEWCOMERS, workers: 1 },
  ],
  forbidOnly: true,
  reporter: "list",
  use: { launchOptions: chromiumLaunchOptions() },
});
