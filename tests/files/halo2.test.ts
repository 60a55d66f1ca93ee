// Parameters as halo2_proofs and halo2-axiom write them, and points as the older halo2curves does.
import { readHalo2Params } from "msm-wasm/files";
import { describe, expect, test } from "vitest";
import { committed } from "../formats/owners.ts";
import { concat, splitRecords } from "../msm/oracle/encode.ts";
import { groupNamed } from "../msm/oracle/groups.ts";
import { oracleSum, pointsOf, refusal, useEngine } from "../msm/support/engine.ts";
import { full } from "../support/environment.ts";
import { point, ptau, range, u32 } from "./samples.ts";

const written = (name, kind) =>
  committed("halo2.txt").find(({ groupName, content }) => groupName === name && content === kind).bytes;
const ONES = Array(8).fill(1n);

/** The Lagrange polynomials add up to 1, whose commitment is the first of `g`. */
async function expectLagrangeSum(g1, { format, points }) {
  const [first] = await g1.convert(points.g, { format, output: "bigint" });
  expect(await g1.msm(points.gLagrange, ONES, { format, output: "bigint" })).toEqual(first);
}

describe.each(full ? ["pallas", "vesta"] : ["vesta"])("IPA params on %s", (curve) => {
  const subject = useEngine({ group: groupNamed(`${curve}/g1`) });
  const bytes = written(curve, "ipa");

  test("tell their curve, and give their four sections", async () => {
    const params = await readHalo2Params(bytes);
    expect(params).toMatchObject({ scheme: "ipa", curve, format: "halo2", k: 3 });
    expect(params).toEqual(await readHalo2Params(bytes, { curve }));
    expect([params.points.w, params.points.u]).toEqual(splitRecords(bytes.subarray(-64), 32));
    await expectLagrangeSum(subject.api, params);
  });

  test("are refused for another curve", async () => {
    const other = curve === "pallas" ? "vesta" : "pallas";
    const error = await refusal(readHalo2Params(bytes, { curve: other }));
    expect(error).toMatchObject({ code: "BAD_FILE", message: expect.stringContaining(`not on ${other}`) });
  });
});

describe("on BN254", () => {
  const group = groupNamed("bn254/g1");
  const subject = useEngine({ group });

  async function decoded(source) {
    const { format, points } = await readHalo2Params(source);
    const groupOf = (name) => subject.engine[name.endsWith("2") ? "g2" : "g1"];
    const names = Object.keys(points);
    const sections = names.map((name) => groupOf(name).convert(points[name], { format, output: "bigint" }));
    return Object.fromEntries((await Promise.all(sections)).map((section, i) => [names[i], section]));
  }

  test.each([
    ["kzg-raw", "snarkjs"],
    ["kzg", "halo2-legacy"],
  ])("%s params are in the format %s", async (kind, format) => {
    const source = new Blob([written("bn254", kind)]);
    const params = await readHalo2Params(source);
    expect(params).toMatchObject({ scheme: "kzg", curve: "bn254", format, k: 3 });
    await expectLagrangeSum(subject.api, params);
    const points = await decoded(source);
    expect([points.g[0], ...points.g2]).toEqual([
      point("bn254/g1", "bigint", 1),
      point("bn254/g2", "bigint", 1),
    ]);
    expect(points).toEqual(await decoded(written("bn254", "kzg-raw")));
  });

  test.each(["halo2", "halo2-legacy"])("params in %s are told by one odd y", async (format) => {
    const g2 = groupNamed("bn254/g2");
    const isOdd = (log) => (group.pointOf(log).y[0] & 1n) === 1n;
    const logs = range(40, 1).map(BigInt);
    const g = [...logs.filter((log) => !isOdd(log)).slice(0, 3), logs.find(isOdd)];
    const parts = (as) => [pointsOf(group, g, as), pointsOf(g2, [1n, 2n], as)];
    const bytes = concat([u32(1), ...parts(format)]);
    expect(await readHalo2Params(bytes)).toMatchObject({ format, k: 1 });
    expect(Object.values(await decoded(bytes)).flat()).toEqual(parts("bigint").flat());
  });

  test("older points are refused in the formats that would misread them, with the right one", async () => {
    const bytes = written("bn254/g1", "halo2-legacy");
    const scalars = range(17, 11).map(BigInt);
    for (const format of ["halo2", "arkworks-compressed"]) {
      const { message } = await refusal(subject.api.msm(bytes, scalars, { format }));
      expect(message).toContain('valid as "halo2-legacy":');
    }
    const sum = await subject.api.msm(bytes, scalars, { format: "halo2-legacy", output: "arkworks" });
    expect(sum).toEqual(oracleSum(group, range(17, -8).map(BigInt), scalars));
  });

  test("no format is advised where two would read different points", async () => {
    const bytes = pointsOf(group, range(20, 1).map(BigInt), "halo2");
    const { message } = await refusal(subject.api.loadBases(bytes, { format: "halo2-legacy" }));
    expect(message).toMatch(/"arkworks-compressed", "halo2", which read them as different points/);
    expect(message).not.toContain("valid as");
  });

  test("two older points are not taken for one uncompressed infinity", async () => {
    const bytes = pointsOf(group, [1n, 3n], "halo2-legacy");
    expect(bytes[63] & 0xc0).toBe(0x40);
    const { message } = await refusal(subject.api.loadBases(bytes, { format: "halo2" }));
    expect(message).toContain('valid as "halo2-legacy":');
  });
});

test.each([
  [
    "cut short",
    written("bn254", "kzg").subarray(0, -1),
    {},
    "BAD_FILE",
    /k = 3 those have 1284 or 644 or 580 bytes/,
  ],
  ["a huge k", concat([u32(32), new Uint8Array(128)]), {}, "BAD_FILE", /cut short/],
  ["empty", new Uint8Array(), {}, "BAD_FILE", /cut short/],
  ["a ptau", ptau(), {}, "BAD_FILE", /it is a ptau file/],
  ["points on every curve", concat([u32(0), new Uint8Array(128)]), {}, "BAD_FILE", /pass curve/],
  ["KZG on Pallas", written("bn254", "kzg"), { curve: "pallas" }, "BAD_FILE", /for bn254/],
  ["an unknown curve", written("vesta", "ipa"), { curve: "toString" }, "BAD_OPTION", /pallas, vesta/],
])("params are refused: %s", async (_, bytes, options, code, cause) => {
  expect(await refusal(readHalo2Params(bytes, options))).toMatchObject({
    code,
    message: expect.stringMatching(cause),
  });
});
