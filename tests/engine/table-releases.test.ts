// The first release wrote these files, and every later one must open them, so never rewrite them.
import { readFileSync } from "node:fs";
import { readTableInfo } from "msm-wasm/files";
import { describe, expect, test } from "vitest";
import { groups } from "../msm/oracle/groups.ts";
import { oracleSum, useEngine } from "../msm/support/engine.ts";
import { randomScalars } from "../msm/support/random.ts";
import { full } from "../support/environment.ts";
import { bytesOf } from "./support.ts";

const RELEASED_CURVES = ["bls12-377", "bls12-381", "bn254", "pallas", "vesta"];
/** table-format.test.ts has BN254's G1. */
const QUICK_GROUPS = ["bls12-377/g1", "bls12-381/g2", "vesta/g1"];
const tested = groups.filter(({ curve, name }) =>
  full ? RELEASED_CURVES.includes(curve) : QUICK_GROUPS.includes(name),
);
const LOGS = { none: [3n, 0n, -5n], bgmw: [3n, 0n, -5n], lfg: [3n] };

describe.each(tested)("$name", (group) => {
  const subject = useEngine({ group, threads: 2 });

  test.each(Object.entries(LOGS))(
    "the %s table gives the right sum, and is written again unchanged",
    async (method, logs) => {
      const name = `${group.curve}-${group.group}-${method}.table`;
      const file = readFileSync(new URL(`../fixtures/tables/${name}`, import.meta.url));
      expect(await readTableInfo(file)).toMatchObject({ version: 1, method, length: logs.length });
      await using table = await subject.api.loadTable(file);
      const scalars = randomScalars(group, logs.length);
      expect(await table.msm(scalars)).toEqual(oracleSum(group, logs, scalars));
      expect(file.equals(await bytesOf(table.exportTable()))).toBe(true);
    },
  );
});
