import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { blobCases } from "../files/blobs.ts";
import { kzgJson, kzgText, le, orderOf, point, points, ptau, wtns, zkey } from "../files/samples.ts";
import { encodeScalars, hex } from "../msm/oracle/encode.ts";
import { groupNamed } from "../msm/oracle/groups.ts";
import { node20, vectorPath, vectors } from "../support/environment.ts";
import { commandLine, inFull, printed } from "./harness.ts";

const { cli, write } = commandLine();
const G1 = "bn254/g1";
const order = orderOf("bn254");
const sum = (log, format = "gnark", group = G1) => printed(hex(point(group, format, log)));
const scalarBytes = (format, values) => encodeScalars(groupNamed(G1), format, values);
const hexLines = (logs) => logs.map((log) => `0x${hex(point(G1, "gnark", log))}\r\n`).join("");
const offCurve = `${"1".padStart(64, "0")}${"3".padStart(64, "0")}`;

write({
  "p.bin": points(G1, "gnark", [1, 10, 100]),
  "p.txt": hexLines([1, 10, 100]),
  "p.txt.gz": gzipSync(hexLines([1, 10, 100])),
  "first.bin": points(G1, "gnark", [1]),
  "rest.txt": hexLines([10, 100]),
  "counted.bin": Buffer.concat([Buffer.of(0, 0, 0, 3), points(G1, "gnark", [1, 10, 100])]),
  "xy.json": JSON.stringify([1, 10, 100].map((log) => Object.values(point(G1, "bigint", log)).map(String))),
  "ic.json": JSON.stringify([
    ["1", "2", "1"],
    ["0", "1", "0"],
  ]),
  "xy.csv": `x,y\r\n${[1, 10, 100].map((log) => Object.values(point(G1, "bigint", log))).join("\r\n")}`,
  "negative.txt": "-1\n2\n3",
  "page.html": "<!doctype html>\n<html></html>",
  "pointer.lfs": `version https://git-lfs.github.com/spec/v1\noid sha256:${"0".repeat(64)}\nsize 99\n`,
  // A hundred members of a few kilobytes each.
  "bomb.gz": Buffer.concat(Array(100).fill(gzipSync(Buffer.alloc(2 ** 22)))),
  "legacy.bin": points(G1, "halo2-legacy", [1, 10, 100]),
  "kzg.srs": Buffer.concat([
    le(1, 4),
    points(G1, "snarkjs", [1, 7, 4, 5]),
    points("bn254/g2", "snarkjs", [1, 7]),
  ]),
  "w.json": '["1", "2", "3", "4"]',
  "short.wtns": wtns(order, [1, 2]),
  "short.json": '["1", "2"]',
  "bad.txt": `${hexLines([10])}\n${offCurve}`,
  "cut.gz": gzipSync(hexLines([1, 10, 100])).subarray(0, 40),
  "s.bin": scalarBytes("be", [1n, 2n, 3n]),
  "s.mont": scalarBytes("montgomery", [1n, 2n, 3n]),
  "s.txt": "1\n2\n3\n",
  "two.txt": "2\n3",
  "eight.json": "[0, 1, 0, 0, 0, 0, 0, 2]",
  "large.txt": `1\n\n${order + 2n}\n3`,
  "gzip-like.bin": le(0x088b1f, 32),
  empty: "",
  "key.zkey": zkey(),
  "key.zkey.gz": gzipSync(zkey()),
  "cut.zkey": zkey().subarray(0, 500),
  "w.wtns": wtns(order, [1, 2, 3, 4]),
  "other.wtns": wtns(orderOf("bls12-381"), [1, 2, 3, 4]),
  "tau.ptau": ptau(),
  "setup.txt": kzgText,
  "setup.json": kzgJson,
});

/** With nothing after it, such as advice that would yield a sum. */
const ANOTHER_CIRCUIT = /has 2 values.*another circuit, or to another build of it\n/;
const plain = "run --curve bn254 --format gnark";

describe.concurrent("run prints the sum", () => {
  test.for([
    [`${plain} --points p.txt.gz --scalars s.txt --threads 2 --mode sharded`, sum(321)],
    [`${plain} --points counted.bin --scalars large.txt --reduce --window 3 --no-glv`, sum(321)],
    [
      `${plain} --points p.bin --scalars two.txt --offset 1 --output arkworks-compressed`,
      sum(320, "arkworks-compressed"),
    ],
    [`${plain} --points first.bin --scalars gzip-like.bin --scalar-format le --binary`, sum(0x088b1f)],
    ["run --curve bn254 --format bigint --points ic.json --scalars two.txt --output evm", sum(2, "evm")],
    [
      "run --curve bn254 --format bigint --points xy.csv --scalars negative.txt --reduce --output evm",
      sum(319, "evm"),
    ],
    ["run --points kzg.srs --section gLagrange --scalars two.txt", sum(23, "snarkjs")],
    ["run --points key.zkey --section c --scalars w.json", sum(95, "snarkjs")],
    [
      "run --points setup.txt --section g1LagrangeBitReversed --scalars eight.json",
      sum(48, "zcash-compressed", "bls12-381/g1"),
    ],
    ...inFull(
      [`${plain} --points p.bin --scalars s.bin`, sum(321)],
      [`${plain} --points first.bin rest.txt --scalars s.mont --scalar-format montgomery`, sum(321)],
      [`${plain} --points empty --scalars empty`, sum(0)],
      ["run --curve bn254 --format bigint --points xy.json --scalars s.txt --output evm", sum(321, "evm")],
      [
        "run --curve bn254 --format halo2-legacy --points legacy.bin --scalars s.txt",
        sum(321, "halo2-legacy"),
      ],
      ["run --points key.zkey --section c --scalars two.txt", sum(68, "snarkjs")],
      ["run --points key.zkey --section b2 --scalars w.wtns", sum(62, "snarkjs", "bn254/g2")],
      ["run --points key.zkey.gz --section C --scalars w.wtns", sum(95, "snarkjs")],
      ["run --points tau.ptau --section tau-g1 --lagrange 2 --scalars two.txt", sum(608, "snarkjs")],
      [
        "run --points setup.json --section g2_monomial --scalars two.txt",
        sum(8, "zcash-compressed", "bls12-381/g2"),
      ],
    ),
  ])("%s", async ([command, expected]) => {
    expect(await cli(command)).toMatchObject(expected);
  });

  test("from standard input", async () => {
    expect(await cli(`${plain} --points p.txt --scalars -`, { input: gzipSync("[1, 2, 3]") })).toMatchObject(
      sum(321),
    );
  });

  test("as JSON, with coordinates in hex", async () => {
    const { stdout } = await cli(
      `${plain} --points p.bin --scalars s.bin --output bigint --backend portable --json`,
    );
    const { result, ...facts } = JSON.parse(stdout);
    expect({ x: BigInt(result.x), y: BigInt(result.y) }).toEqual(point(G1, "bigint", 321));
    expect(facts).toMatchObject({ curve: "bn254", group: "g1", count: 3, backend: "portable" });
  });

  test.skipIf(!node20)("on Node 20", async () => {
    expect(await cli("run --points key.zkey --section a --scalars w.wtns", { node: node20 })).toMatchObject(
      sum(21, "snarkjs"),
    );
  });

  test.skipIf(!vectors)("of a blob in hex, on Ethereum's setup", async () => {
    const { blob, commitment } = blobCases()[2];
    const flags = "--section g1LagrangeBitReversed --scalars - --scalar-format be".split(" ");
    const command = ["run", "--points", vectorPath("kzg4844", "trusted_setup.txt"), ...flags];
    expect(await cli(command, { input: `0x${hex(blob)}\n` })).toMatchObject(printed(commitment));
  });
});

describe.concurrent("a mistake gives one line and a status", () => {
  test.for([
    [`${plain} --points absent --scalars s.bin`, 1, /absent: no such file/],
    [`${plain} --points bomb.gz --scalars s.bin`, 1, /bomb.gz: .*more than the limit of .*256.0 MiB/],
    [`${plain} --points page.html --scalars s.bin`, 1, /page.html: it is an HTML page/],
    [
      `${plain} --points p.bin --scalars empty`,
      1,
      /empty: it is empty, and there are 3 points to multiply\n/,
    ],
    ["run --points key.zkey --section a --scalars short.wtns --offset 0", 1, ANOTHER_CIRCUIT],
    ["run --points key.zkey --section c --scalars short.json", 1, ANOTHER_CIRCUIT],
    [`${plain} --points first.bin bad.txt --scalars s.bin`, 1, /bad.txt: line 3: .*oint 2 .*curve/],
    [`${plain} --points p.bin --scalars large.txt`, 1, /large.txt: line 3: .*calar 1 .*--reduce/],
    [`${plain} --points p.bin --scalars two.txt`, 1, /3 points but 2 scalars.*--offset/],
    [`${plain} --points w.wtns --scalars s.bin`, 1, /give it to --scalars/],
    ["run --points key.zkey --scalars w.wtns", 2, /--section with one of a, b1, b2, c, h/],
    ...inFull(
      [`${plain} --points . --scalars s.bin`, 1, /directory/],
      [`${plain} --points cut.gz --scalars s.bin`, 1, /cut.gz: The gzip data is damaged.*--binary/],
      ["run --points pointer.lfs --section a --scalars w.wtns", 1, /pointer.lfs: it is a Git LFS pointer/],
      ["run --points key.zkey --section c --scalars short.wtns", 1, ANOTHER_CIRCUIT],
      [`${plain} --points p.bin --scalars short.json`, 1, ANOTHER_CIRCUIT],
      ["run --points key.zkey --section h --scalars w.json", 1, /not a witness\n/],
      [`${plain} --points p.bin --scalars key.zkey`, 1, /holds points/],
      ["run --points cut.zkey --section a --scalars w.wtns", 1, /cut short/],
      ["run --points key.zkey --section a --scalars other.wtns", 1, /witness is for bls12-381/],
      ["run --points empty --section a --scalars w.wtns", 2, /empty is not a zkey/],
      ["run --points key.zkey --section b2 --group g1 --scalars w.wtns", 2, /its group is g2/],
      ["run --points key.zkey --section a --lagrange 2 --scalars w.wtns", 2, /only to a ptau/],
      ["run --points setup.txt --section g1Monomial --scalars s.bin", 2, /give --scalar-format/],
      ["run --curve bn254 --points p.bin --scalars s.bin", 2, /--format is required/],
      ["run --curve bn254 --format zcash --points p.txt --scalars s.bin", 2, /no format "zcash"/],
      ["run --curve pallas --group g2 --format halo2 --points p.bin --scalars s.bin", 2, /pallas has no g2/],
      [`${plain} --points - --scalars -`, 2, /only one file/],
      [`${plain} --scalars s.bin`, 2, /--points or --table/],
    ),
  ])("%s", async ([command, status, cause]) => {
    const outcome = await cli(command);
    expect(outcome).toMatchObject({ status, stdout: "", stderr: expect.stringMatching(/^error: .*\n$/) });
    expect(outcome.stderr).toMatch(cause);
  });

  test("and its code and index under --json", async () => {
    const { status, stdout } = await cli(`${plain} --points bad.txt --scalars two.txt --json`);
    expect(status).toBe(1);
    expect(JSON.parse(stdout).error).toMatchObject({ code: "NOT_ON_CURVE", index: 1 });
  });
});
