import { describe, expect, test } from "vitest";
import { tally } from "../../scripts/checks/steps.mjs";
import { attempt } from "../../scripts/lib/process.mjs";
import { selectBuilds } from "../../scripts/lib/wasm-builds.mjs";

describe("the count that ends npm test", () => {
  test.for([
    ["a linter that passes", 0, "Checked 3 files", [1, 0, 0]],
    ["a linter that fails", 1, "error", [0, 1, 0]],
    [
      "Cargo",
      101,
      "test result: ok. 7 passed; 0 failed; 1 ignored; 0 measured\ntest result: FAILED. 2 passed; 3 failed; 0 ignored",
      [9, 3, 1],
    ],
    [
      "vitest",
      1,
      " Test Files  1 failed | 4 passed (5)\n      Tests  2 failed | 30 passed | 5 skipped (37)",
      [30, 2, 5],
    ],
    [
      "vitest, when a file does not load",
      1,
      " Test Files  1 failed (1)\n      Tests  6 passed (6)",
      [6, 1, 0],
    ],
    [
      "Playwright",
      1,
      "  2 failed\n    a.spec.ts\n  1 skipped\n\u001b[32m  11 passed\u001b[39m (9s)",
      [11, 2, 1],
    ],
  ])("reads %s", ([, status, output, [passed, failed, skipped]]) => {
    expect(tally({ status, output })).toEqual({ passed, failed, skipped });
  });
});

describe("choosing wasm modules", () => {
  const names = (options) => selectBuilds(options.split(" ")).map(({ name }) => name);

  test("a curve and backend leave both memories, unless one is named", () => {
    expect(names("--curve bn254 --backend fma")).toEqual(["bn254.fma.shared", "bn254.fma.unshared"]);
    expect(names("--curve vesta --shared")).toEqual([
      "vesta.fma.shared",
      "vesta.simd.shared",
      "vesta.wide.shared",
    ]);
  });

  test.for([
    ["--curve bn255", 'There is no curve "bn255". Choose from bls12-377,'],
    ["--backend portable --shared", "The portable backend has no shared build."],
    ["--fast", "Unknown option '--fast'"],
  ])("%s is bad usage", async ([options, message]) => {
    const result = await attempt([process.execPath, "scripts/build-wasm.mjs", ...options.split(" ")]);
    expect(result).toEqual({ status: 2, output: expect.stringContaining(message) });
  });
});
