// The shared suite: every group, backend, mode, thread count, accumulator and GLV setting, each forced.
import { generateScalars } from "msm-wasm/testing";
import { test } from "vitest";
import { full } from "../support/environment.ts";
import { decodeScalars } from "./oracle/encode.ts";
import { distinctLogs, useEngine } from "./support/engine.ts";
import { digitScalars, glvScalars, infinityPatterns } from "./support/hard-inputs.ts";
import { accumulators, describeMatrix, distributions, engineAxes } from "./support/matrix.ts";
import { pick, randomScalars, range, shuffled } from "./support/random.ts";

describeMatrix({ ...engineAxes, accumulator: accumulators, glv: [false, true] }, (configuration) => {
  const { group, accumulator, glv, share } = configuration;
  const subject = useEngine(configuration);
  const path = { accumulator, glv };
  const [base] = distinctLogs(group, 1);

  async function check(logs, scalars, label, tuning = path) {
    await using bases = await subject.load(logs, { accumulator });
    await subject.expectSum(bases, logs, scalars, { tuning, label });
  }
  const checkScalars = (scalars, label, tuning) =>
    check(distinctLogs(group, scalars.length), scalars, label, tuning);

  test("no points, and fewer points than threads or lanes", async () => {
    for (const n of range(0, 8)) await checkScalars(randomScalars(group, n), `n = ${n}`);
  });

  test("sizes up to 300, and around powers of two", async () => {
    const aroundPowers = [512, 1024, 2048].flatMap((power) => [power - 1, power, power + 1]);
    const small = range(8, 301).filter((n) => full || n < 70 || n % 5 === 0);
    for (const n of share([...small, ...aroundPowers])) {
      await checkScalars(randomScalars(group, n), `n = ${n}`);
    }
  });

  test("scalars 0, 1 and r - 1, alone and among others", async () => {
    const extremes = [0n, 1n, group.order - 1n];
    for (const scalar of extremes) {
      await checkScalars([scalar], `one of ${scalar}`);
      await checkScalars(Array(37).fill(scalar), `all ${scalar}`);
    }
    await checkScalars(randomScalars(group, 60).map((scalar, i) => pick([...extremes, scalar], i)));
  });

  test("scalars at the boundaries of the GLV split", () => checkScalars(glvScalars(group)));

  test("digits at the limits of each window", async () => {
    for (const window of [...range(2, 17), ...share(range(17, 21))]) {
      await checkScalars(digitScalars(group, window), `window ${window}`, { ...path, window });
    }
  });

  test("infinity among the bases", async () => {
    for (const { logs, label } of infinityPatterns(group, 25)) {
      await check(logs, randomScalars(group, 25), label);
    }
  });

  test("P with -P gives infinity, also through opposite scalars", async () => {
    // A shard's block of bases, so that whole shards cancel too.
    const logs = distinctLogs(group, 128);
    const scalars = randomScalars(group, 128);
    const negated = (values) => values.map((value) => group.order - value);
    await check([base, -base], [scalars[0], scalars[0]], "one pair");
    await check([...logs, ...negated(logs)], [...scalars, ...scalars], "opposite bases");
    await check([...logs, ...logs], [...scalars, ...negated(scalars)], "opposite scalars");
  });

  test("crowded buckets of P, -P, 2P and -2P, shuffled", async () => {
    const multiples = [base, -base, 2n * base, -2n * base];
    for (const seed of share(range(0, 100))) {
      const few = randomScalars(group, 1 + (seed % 3), seed);
      const drawn = range(0, 24).map((i) => [pick(multiples, seed, i), pick(few, i, seed)]);
      const opposites = drawn.map(([log, scalar]) => [-log, scalar]);
      const terms = shuffled([...drawn, ...(seed % 7 < 2 ? opposites : drawn)], seed);
      const column = (i) => terms.map((term) => term[i]);
      await check(column(0), column(1), `shuffle ${seed}`);
    }
  });

  test("one base repeated", async () => {
    const [scalar] = randomScalars(group, 1);
    await check(Array(200).fill(base), randomScalars(group, 200), "distinct scalars");
    await check(Array(257).fill(base), Array(257).fill(scalar), "one scalar");
  });

  test("skewed scalars", async () => {
    for (const distribution of share(distributions)) {
      const bytes = await generateScalars(subject.api, { n: 700, distribution });
      await checkScalars(decodeScalars(bytes), distribution);
    }
  });

  test("prefixes and offsets", async () => {
    const logs = distinctLogs(group, 2049);
    await using bases = await subject.load(logs, { accumulator });
    for (const [offset, n] of [
      [0, 0],
      [0, 13],
      [1, 1],
      [250, 11],
      [1019, 9],
      [2030, 19],
      [2049, 0],
    ]) {
      await subject.expectSum(bases, logs, randomScalars(group, n), {
        tuning: path,
        offset,
        label: `${offset}`,
      });
    }
  });
});
