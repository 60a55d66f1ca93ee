import { createHash } from "node:crypto";
import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { kzgText, le, orderOf, point, points, ptau, range, wtns, zkey } from "../files/samples.ts";
import { hex } from "../msm/oracle/encode.ts";
import { full } from "../support/environment.ts";
import { commandLine, failed, inFull, printed } from "./harness.ts";

const { cli, write, read, folder } = commandLine();
const G1 = "bn254/g1";
const LOGS = range(40);
const source = "--curve bn254 --format gnark --points p.bin";
const json = async (command) => JSON.parse((await cli(`${command} --json`)).stdout);

write({
  "p.bin": points(G1, "gnark", LOGS),
  "s.txt": LOGS.map(() => 2).join("\n"),
  "counted.bin": Buffer.concat([le(2, 4).reverse(), points(G1, "gnark", [7, 8])]),
  "ragged.bin": Buffer.alloc(65),
  "ipa.params": Buffer.concat([le(4, 4), points("vesta/g1", "halo2", range(34, 2))]),
  "bad.bin": Buffer.alloc(64, 1),
  "key.zkey": zkey("bls12-381"),
  "tau.ptau": ptau(),
  "w.wtns": wtns(orderOf("vesta"), [1, 2]),
  "setup.txt": kzgText,
});

describe.concurrent("convert", () => {
  test("writes a file, or bytes, hex or JSON to standard output", async () => {
    const command = `convert ${source} --output halo2`;
    const expected = points(G1, "halo2", LOGS);
    const lines = hex(expected).match(/.{64}/g);
    expect(await json(`${command} --out p.halo2`)).toMatchObject({ file: "p.halo2", count: 40 });
    expect(read("p.halo2")).toEqual(expected);
    expect((await cli(`${command} --out /dev/stdout`)).bytes).toEqual(expected);
    expect(await cli(`${command} --text`)).toMatchObject(printed(lines.join("\n")));
    expect((await json(command)).points).toEqual(lines);
  });

  test("reads the coordinates that it writes", async () => {
    await cli("convert --points key.zkey --section b2 --output bigint --out xy.txt");
    const { bytes } = await cli(
      "convert --curve bls12-381 --group g2 --format bigint --points xy.txt --output zcash",
    );
    expect(bytes).toEqual(points("bls12-381/g2", "zcash", [9, 10, 11, 0]));
  });

  test.for([["arkworks-compressed", le(3, 8)], ...inFull(["gnark", le(3, 4).reverse()])])(
    "writes the first points of several files behind a count, for %s",
    async ([format, count]) => {
      const { bytes } = await cli(
        `convert --curve bn254 --format gnark --points counted.bin p.bin --output ${format} --count 3 --write-count`,
      );
      expect(bytes).toEqual(Buffer.concat([count, points(G1, format, [7, 8, 0])]));
    },
  );

  test("writes snarkjs's JSON, in both groups", async () => {
    const [g1, g2] = [point(G1, "bigint", 1), point("bls12-381/g2", "bigint", 11)];
    const { stdout } = await cli(`convert ${source} --output snarkjs-json --count 2`);
    expect(JSON.parse(stdout)).toEqual([["0", "1", "0"], [g1.x, g1.y, 1].map(String)]);
    const pairs = (...list) => list.map(({ c0, c1 = 0 }) => [c0, c1].map(String));
    expect(
      (await json("convert --points key.zkey --section b2 --output snarkjs-json")).points.slice(2),
    ).toEqual([pairs(g2.x, g2.y, { c0: 1 }), pairs({ c0: 0 }, { c0: 1 }, { c0: 0 })]);
  });

  test.for([
    [`${source} --output evm --count 41`, failed(1, /only 40 points/)],
    [`${source} ragged.bin --output evm`, failed(1, /ragged.bin: .*65 bytes/)],
    ...inFull(
      [`${source} --output evm --write-count`, failed(2, /evm format has no count/)],
      [`${source} --output evm --count-prefix`, failed(1, /p.bin: .*count/)],
    ),
  ])("refuses %s", async ([flags, outcome]) => {
    expect(await cli(`convert ${flags}`)).toMatchObject({ ...outcome, stdout: "" });
  });

  test("streams more points than the engine's memory holds, and prints none if a late one is bad", async () => {
    const count = full ? 2 ** 21 : 2 ** 17;
    const four = [1, 2, 3, 4];
    const many = Buffer.alloc(64 * count, points(G1, "gnark", four));
    write({ "many.bin": many, "late.bin": many.with(-1, 0) });
    const command =
      "convert --curve bn254 --format gnark --output halo2 --max-memory 8MiB --threads 1 --json --points";
    const lines = four.map((log) => hex(point(G1, "halo2", log)));
    const list = JSON.parse((await cli(`${command} many.bin`)).stdout).points;
    expect([list.length, list.every((line, i) => line === lines[i % 4])]).toEqual([count, true]);
    expect(JSON.parse((await cli(`${command} late.bin`)).stdout).error).toEqual({
      code: "NOT_ON_CURVE",
      index: count - 1,
      message: `late.bin: Point ${count - 1} is not on the curve.`,
    });
  });

  test("a failure leaves the old file, and no other", async () => {
    write({ kept: "old" });
    expect(await cli(`convert ${source} bad.bin --output evm --out kept`)).toMatchObject(
      failed(1, /^error: bad.bin: .*oint 40 /),
    );
    expect(read("kept").toString()).toBe("old");
    expect(readdirSync(folder).filter((name) => name.startsWith("kept"))).toEqual(["kept"]);
  });

  test.for([
    ["./p.bin", failed(2, /is an input/)],
    ...inFull(["absent/out", failed(1, /absent\/out: no such file/)], [".", failed(1, /directory/)]),
  ])("refuses to write to %s", async ([path, outcome]) => {
    expect(await cli(`convert ${source} --output evm --out ${path}`)).toMatchObject(outcome);
  });
});

test("precompute writes a table that inspect describes and run uses", async () => {
  const made = await json(`precompute ${source} --max-bytes 100KiB --method bgmw --out t.table`);
  const table = read("t.table");
  const integrity = `sha256-${createHash("sha256").update(table).digest("base64")}`;
  const facts = { curve: "bn254", group: "g1", length: 40, bytes: table.length, integrity };
  expect(made).toMatchObject(facts);
  expect(table.length).toBeLessThanOrEqual(100 * 1024);
  expect(await json("inspect t.table")).toMatchObject({ kind: "table", method: "bgmw", ...facts });

  const run = "run --scalars s.txt --table";
  const sum = printed(hex(point(G1, "gnark", 39 * 40)));
  expect(await cli(`${run} t.table --integrity ${integrity}`)).toMatchObject(sum);
  expect(await cli(`${run} -`, { input: table })).toMatchObject(sum);
  expect(await cli(`${run} t.table --integrity sha256-${"A".repeat(43)}=`)).toMatchObject(
    failed(1, /integrity/),
  );
  expect(await cli(`${run} t.table --curve pallas`)).toMatchObject(failed(2, /its curve is bn254/));

  write({ "flipped.table": table.with(1000, table[1000] ^ 1) });
  expect(await cli("inspect flipped.table")).toMatchObject(failed(1, /flipped.table: .*damaged/));
  expect(await json("inspect flipped.table --no-check")).toMatchObject({ length: 40 });
});

describe.concurrent("inspect", () => {
  test.for([
    ["key.zkey", { curve: "bls12-381", protocol: "groth16", points: { a: 4, b1: 4, b2: 4, c: 2, h: 2 } }],
    ["ipa.params", { kind: "halo2-params", curve: "vesta", k: 4, points: { g: 16, u: 1 } }],
    ...inFull(
      ["tau.ptau", { kind: "ptau", power: 1, prepared: true, points: { tauG1: 3, tauG2: 2 } }],
      ["setup.txt", { kind: "kzg-setup", points: { g1Lagrange: 8, g2Monomial: 2 } }],
    ),
  ])("%s", async ([file, facts]) => {
    expect(await json(`inspect ${file}`)).toMatchObject(facts);
  });

  test("prints one fact a line", async () => {
    expect((await cli("inspect w.wtns")).stdout).toMatch(
      /^kind +wtns\ncurve +vesta\nscalarFormat +le\nlength +2\n$/,
    );
  });

  test("refuses plain points", async () => {
    expect(await cli("inspect p.bin")).toMatchObject(failed(1, /no header/));
  });
});

describe.concurrent("gen prints the sum that run then finds", () => {
  test.for([
    ["--curve bls12-377 --format edwards", ""],
    ...inFull(
      ["--curve bls12-381 --group g2 --format gnark-compressed", "--distribution witness"],
      ["--curve vesta --format bigint", "--text --seed 7"],
    ),
  ])("%s %s", async ([group, instance], { task }) => {
    const files = `${group} --points p${task.id} --scalars s${task.id}`;
    const { stdout } = await cli(`gen ${files} --count 2^5 ${instance}`);
    expect(stdout).toMatch(/[1-9a-f]{2}/);
    expect(await cli(`run ${files}`)).toMatchObject(printed(stdout.trim()));
  });
});

test("bench checks and times an MSM on BLS12-377, by default of 2^16 points", async () => {
  const { status, stdout } = await cli(full ? "bench" : "bench --runs 1 --count 256");
  expect(stdout).toContain(full ? "65536 points" : "256 points");
  expect(status).toBe(0);
  expect(stdout).toMatch(/ points on bls12-377 g1.*\nAnswer +correct\nTime +[\d.]+ ms/);
  expect(stdout).toMatch(/\nBackend +(fma|simd)\nThreads +\d+/);
});

test("bench takes a group, a table and an engine", async () => {
  const outcome = await json(
    "bench --curve bn254 --group g2 -n 64 --runs 2 --max-bytes 1MiB --threads 1 --backend simd",
  );
  expect(outcome).toMatchObject({
    curve: "bn254",
    group: "g2",
    count: 64,
    correct: true,
    threads: 1,
    backend: "simd",
  });
  expect(outcome.runsMs).toHaveLength(2);
  expect(outcome.precomputeMs).toBeGreaterThan(0);
});

test("selftest passes on each backend, and fails where an engine cannot start", async () => {
  const { passed, checks } = await json(
    full ? "selftest" : "selftest --curve bn254 --mode inline --backend simd",
  );
  expect(passed).toBe(true);
  expect(checks).toContainEqual({ curve: "bn254", backend: "simd", passed: true });
  if (full) expect(checks).toContainEqual({ curve: "bn254", backend: "portable", passed: true });
  const impossible = await cli("selftest --curve bn254 --backend portable --mode shared");
  expect(impossible).toMatchObject({ status: 1, stdout: expect.stringMatching(/^bn254 +portable +FAILED/) });
});
