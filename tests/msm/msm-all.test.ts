import { beforeAll, describe, expect, test } from "vitest";
import { encodeScalars } from "./oracle/encode.ts";
import { groupNamed } from "./oracle/groups.ts";
import { distinctLogs, oracleSum, pointsOf, refusal, useEngine } from "./support/engine.ts";
import { randomScalars } from "./support/random.ts";

describe.each([
  { curve: "bls12-381", backend: "fma", mode: "shared", threads: 3 },
  { curve: "bls12-377", backend: "simd", mode: "sharded", threads: 3 },
  { curve: "bn254", backend: "portable", mode: "inline", threads: 1 },
])("msmAll on $curve, $backend, $mode", ({ curve, ...options }) => {
  const [g1, g2] = [groupNamed(`${curve}/g1`), groupNamed(`${curve}/g2`)];
  const subject = useEngine({ group: g1, ...options });
  const witness = randomScalars(g1, 300).map((scalar, i) => (i % 3 ? scalar & 1n : scalar));
  const logs = distinctLogs(g1, 1300);
  const sparseLogs = logs.slice(0, 300).map((log, i) => (i % 2 ? 0n : log));
  let powers;
  let sparse;
  let twisted;

  beforeAll(async () => {
    powers = await subject.load(logs);
    sparse = await subject.load(sparseLogs);
    twisted = await subject.engine.g2.loadBases(pointsOf(g2, distinctLogs(g2, 300), "gnark"), {
      format: "gnark",
    });
  });

  test("gives one sum a job, in order, each in its bases' format", async () => {
    const others = randomScalars(g1, 1300, "others");
    const sums = await subject.engine.msmAll([
      { bases: sparse, scalars: witness },
      { bases: twisted, scalars: witness },
      { bases: powers, scalars: witness, offset: 900 },
      { bases: powers, scalars: [], offset: 7 },
      { bases: powers, scalars: witness, offset: 0 },
      { bases: powers, scalars: others },
    ]);
    expect(sums).toEqual([
      oracleSum(g1, sparseLogs, witness),
      oracleSum(g2, logs, witness, "gnark"),
      oracleSum(g1, logs.slice(900), witness),
      oracleSum(g1, [], []),
      oracleSum(g1, logs, witness),
      oracleSum(g1, logs, others),
    ]);
  });

  test("reads shared bytes in each job's own byte order, unless the call names one", async () => {
    const scalars = encodeScalars(g1, "le", Array(300).fill(1n));
    const jobs = [
      { bases: sparse, scalars },
      { bases: twisted, scalars },
    ];
    const sumsWith = (first, second) => [
      oracleSum(g1, sparseLogs, Array(300).fill(first), "bigint"),
      oracleSum(g2, logs, Array(300).fill(second), "bigint"),
    ];
    expect(await subject.engine.msmAll(jobs, { output: "bigint" })).toEqual(sumsWith(1n, 1n << 248n));
    expect(await subject.engine.msmAll(jobs, { output: "bigint", scalarFormat: "le" })).toEqual(
      sumsWith(1n, 1n),
    );
  });

  test("mixes a table with plain bases", async () => {
    await using table = await sparse.precompute({ maxBytes: 2 ** 26, tuning: { method: "bgmw" } });
    const sums = await subject.engine.msmAll([table, sparse].map((bases) => ({ bases, scalars: witness })));
    expect(sums).toEqual(Array(2).fill(oracleSum(g1, sparseLogs, witness)));
  });

  test("runs every job on a forced path", async () => {
    const tuning = { window: 6, glv: false };
    const jobs = [sparse, twisted].map((bases) => ({ bases, scalars: witness }));
    const sums = await subject.engine.msmAll(jobs, { tuning });
    expect(sums).toEqual([oracleSum(g1, sparseLogs, witness), oracleSum(g2, logs, witness, "gnark")]);
    await subject.expectRan(tuning);
  });

  test("no jobs give no sums", async () => {
    expect(await subject.engine.msmAll([])).toEqual([]);
  });

  test("one bad job refuses the call", async () => {
    const good = { bases: sparse, scalars: witness };
    const tooLarge = { bases: powers, scalars: witness.with(211, g1.order), offset: 900 };
    const outOfRange = await refusal(subject.engine.msmAll([good, tooLarge]));
    expect(outOfRange).toMatchObject({ code: "SCALAR_OUT_OF_RANGE", index: 211 });
    const unequal = await refusal(subject.engine.msmAll([good, { bases: powers, scalars: witness }]));
    expect(unequal).toMatchObject({ code: "BAD_LENGTH" });
    expect(await subject.engine.msmAll([good])).toEqual([oracleSum(g1, sparseLogs, witness)]);
  });
});
