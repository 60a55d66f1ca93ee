// The first release's tables of BN254's G1, byte by byte and on every backend.
import { readFileSync } from "node:fs";
import { crc32 } from "node:zlib";
import { createEngine } from "msm-wasm/bn254";
import { describe, expect, test } from "vitest";
import { encodePoints } from "../msm/oracle/encode.ts";
import { groupNamed } from "../msm/oracle/groups.ts";
import { oracleSum } from "../msm/support/engine.ts";
import { randomScalars, range } from "../msm/support/random.ts";
import { bytesOf, PATIENT } from "./support.ts";

const group = groupNamed("bn254/g1");
describe.each(["none", "bgmw", "lfg"])("the stored %s table", (method) => {
  const file = readFileSync(new URL(`../fixtures/tables/bn254-g1-${method}.table`, import.meta.url));
  const LOGS = method === "lfg" ? [3n] : [3n, 0n, -5n];

  test("is laid out as docs/tables.md says", () => {
    const name = (start, end) => file.toString("latin1", start, end).replace(/\0+$/, "");
    expect([name(0, 8), name(16, 32), name(32, 56), name(56, 64)]).toEqual([
      "\x89MSMTBL\n",
      "bn254",
      "arkworks",
      method,
    ]);
    const [version, groupNumber, rows, stride, pointBytes, crc] = [8, 12, 64, 68, 80, 84].map((at) =>
      file.readUInt32LE(at),
    );
    expect([version, groupNumber, file.readBigUInt64LE(72), pointBytes]).toEqual([
      1,
      1,
      BigInt(LOGS.length),
      64,
    ]);
    expect(crc).toBe(crc32(file.subarray(0, 84)));
    expect(rows > 1).toBe(method !== "none");

    const multiples = method === "lfg" ? [1n, 2n, 3n] : [1n];
    const logs = LOGS.flatMap((log) =>
      range(0, rows).flatMap((row) => multiples.map((multiple) => (multiple * log) << BigInt(stride * row))),
    );
    // Table points happen to be spelled as snarkjs spells them.
    expect(new Uint8Array(file.subarray(88, -8))).toEqual(
      encodePoints(group, "snarkjs", logs.map(group.pointOf)),
    );
  });

  test.each([
    ["fma", "shared"],
    ["simd", "sharded"],
    ["portable", "inline"],
  ])("gives the right sum on %s, %s, and is written again unchanged", async (backend, mode) => {
    await using engine = await createEngine({ backend, mode, threads: 2, ...PATIENT });
    const table = await engine.g1.loadTable(file);
    const scalars = randomScalars(group, LOGS.length);
    const tuning = method === "none" ? {} : { method };
    expect(await table.msm(scalars, { tuning })).toEqual(oracleSum(group, LOGS, scalars));
    expect(file.equals(await bytesOf(table.exportTable()))).toBe(true);
  });
});
