import type { Suite } from "../scenario/suite.ts";

export const arm: Suite = {
  summary: "A model of the kernels on ARM cores, by engine",
  runtimes: ["node"],
  // It runs programs, so browsers must not load it.
  run: async (bench) => (await import("../arm/report.ts")).reportEngines(bench),
};
