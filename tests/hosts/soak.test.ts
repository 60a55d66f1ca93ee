import { expect, test } from "vitest";
import { full } from "../support/environment.ts";
import { runScript } from "./support.ts";

const lifetimes = Number(process.env.MSM_SOAK_LIFETIMES ?? 5000);
const timeout = 60_000 + 2000 * lifetimes;

test.runIf(full)(
  `one process lives through ${lifetimes} engines of every curve, backend and mode`,
  { timeout },
  async () => {
    const report = await runScript(process.execPath, "soak.mjs", [String(lifetimes)], timeout);
    expect(report).toEqual({ rightSums: lifetimes, workersAlive: 0 });
  },
);
