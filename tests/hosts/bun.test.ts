import { expect, test } from "vitest";
import { BUN_VERSIONS, bunPath } from "../../scripts/setup/bun.mjs";
import { runScript } from "./support.ts";

const SHARED = { mode: "shared" };
const SAFARI_26_2 = {
  mode: "sharded",
  notes: expect.arrayContaining([expect.stringMatching(/"shared".*does not see another grow/)]),
  shared: "UNSUPPORTED",
};

test.each(BUN_VERSIONS)(
  "Bun %s sums on two threads while memory grows, and dispose leaves no thread",
  async (version) => {
    expect(await runScript(bunPath(version), "in-bun.mjs")).toMatchObject({
      ...(version === "1.3.3" ? SAFARI_26_2 : SHARED),
      threads: 2,
      rightSums: [true, true],
      hasGrown: true,
      interrupted: "DISPOSED",
      ...(process.platform === "linux" && { whileRunning: expect.toSatisfy((count) => count >= 2), left: 0 }),
    });
  },
);
