import { expect, test } from "vitest";
import { CURVES } from "../../js/manifest.ts";
import { startForTest } from "../algebra/support.ts";
import { groupNamed } from "./oracle/groups.ts";
import { distinctLogs, oracleSum, pointsOf } from "./support/engine.ts";
import { randomScalars } from "./support/random.ts";

test.each(CURVES)("%s gives a right sum", async (curve) => {
  const [group, { g1 }] = [groupNamed(`${curve}/g1`), await startForTest({ curve })];
  const [logs, scalars] = [distinctLogs(group, 100), randomScalars(group, 100)];
  expect(await g1.msm(pointsOf(group, logs), scalars, { format: "arkworks" })).toEqual(
    oracleSum(group, logs, scalars),
  );
});
