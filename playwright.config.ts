import { defineConfig } from "@playwright/test";
import { chromiumLaunchOptions } from "./tooling/browsers.ts";

export default defineConfig({
  testDir: "tests",
  testMatch: "**/*.spec.ts",
  // This only catches hangs. Speed is the benchmark's subject.
  timeout: 300_000,
  // Some tests watch the page's thread for long tasks, which a second browser would cause.
  workers: 1,
  forbidOnly: true,
  reporter: "list",
  use: { launchOptions: chromiumLaunchOptions() },
});
