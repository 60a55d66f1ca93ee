import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{tests,bench,web-demo}/**/*.test.ts"],
    setupFiles: ["tests/support/setup.ts"],
    // The built package starts workers and finds its wasm beside itself, so Node must load it untransformed.
    server: { deps: { external: [/\/dist\//] } },
    // These only catch hangs. Speed is the benchmark's subject.
    testTimeout: 300_000,
    hookTimeout: 300_000,
    // The default leaves one core idle.
    maxWorkers: "100%",
  },
});
