import { defineConfig } from "@playwright/test";
import { chromiumLaunchOptions } from "./tooling/browsers.ts";

export default defineConfig({
  testDir: "tests",
  testMatch: "**/*.spec.ts",
  // This only catches hangs. Speed is the benchmark's subject.
  timeout: 300_000,
  // One browser leaves a core idle while it starts or waits.
  workers: 2,
  projects: [
    // These share the built site.
    { name: "page", testMatch: "**/demo*.spec.ts", workers: 1 },
    { name: "package", testIgnore: "**/demo*.spec.ts" },
  ],
  forbidOnly: true,
  reporter: "list",
  use: { launchOptions: chromiumLaunchOptions() },
});
