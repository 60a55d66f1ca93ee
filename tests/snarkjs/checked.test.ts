import { afterEach, expect, test, vi } from "vitest";
import { CheckedPoints } from "../../js/snarkjs/checked.ts";

afterEach(() => vi.unstubAllGlobals());

const neededFor = (checked, points, group = "g1") => checked.run(group, points, async (validate) => validate);

test("only the very points that passed, in the same group, are spared the check", async () => {
  const checked = new CheckedPoints();
  const points = new Uint8Array(5 * 2 ** 20);
  await expect(checked.run("g1", points, () => Promise.reject(new Error("stray")))).rejects.toThrow("stray");
  expect(await neededFor(checked, points)).toBe("subgroup");
  expect(await neededFor(checked, points.slice())).toBe("none");
  expect(await neededFor(checked, points, "g2")).toBe("subgroup");
  for (const index of [0, 4 * 2 ** 20 - 1, points.length - 1]) {
    points[index] ^= 1;
    expect(await neededFor(checked, points)).toBe("subgroup");
  }
});

test("the points that were used longest ago are forgotten", async () => {
  const checked = new CheckedPoints();
  for (let i = 0; i < 100; i++) for (const byte of [255, i]) await neededFor(checked, Uint8Array.of(byte));
  expect(await neededFor(checked, Uint8Array.of(255))).toBe("none");
  expect(await neededFor(checked, Uint8Array.of(0))).toBe("subgroup");
});

test("on an insecure page, points are checked every time", async () => {
  vi.stubGlobal("crypto", {});
  const checked = new CheckedPoints();
  await neededFor(checked, Uint8Array.of(1));
  expect(await neededFor(checked, Uint8Array.of(1))).toBe("subgroup");
});
