// Feeds one parser damaged copies of sound files. fuzz.test.ts runs this in a process with a small heap.
// A parser may refuse with BAD_FILE. What it accepts must agree with the input, as each target checks.

import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parseCoordinates, parseEncodedPoints } from "../../js/cli/text/points.ts";
import { parseScalars } from "../../js/cli/text/scalars.ts";
import { readHalo2Params } from "../../js/files/halo2.ts";
import { readKzgSetup } from "../../js/files/kzg.ts";
import { readPtau } from "../../js/files/ptau.ts";
import { decodeText } from "../../js/files/text.ts";
import { readWtns } from "../../js/files/wtns.ts";
import { readZkey } from "../../js/files/zkey.ts";
import { survey } from "../../js/keys/stored.ts";
import { hex } from "../msm/oracle/encode.ts";
import {
  container,
  KZG,
  kzgJson,
  kzgText,
  le,
  noiseKey,
  orderOf,
  points,
  ptau,
  u32,
  wtns,
  zkey,
  zkeySections,
} from "./samples.ts";

const order = orderOf("bn254");
const G1_BYTES = { bn254: 64, "bls12-381": 96 };
const linesOf = (bytes) =>
  decodeText(bytes)
    .toLowerCase()
    .split(/\r\n|\r|\n/);

function assertWritten(value, text) {
  assert.ok(
    text.includes(value.toString()) || text.includes(value.toString(16)),
    `${value} is not in the text`,
  );
}

const plonkKey = container("zkey", [[1, u32(2)], zkeySections("bn254")[1], [14, Buffer.alloc(8 * 64)]]);
const numbers = [0n, 7n, 2n ** 53n + 1n, order - 1n];
const padded = numbers.map((value) => value.toString(16).padStart(64, "0"));

const TARGETS = {
  zkey: {
    samples: [zkey(), zkey("bls12-381"), plonkKey],
    async read(bytes) {
      const { curve, nVars, domainSize, points } = await readZkey(bytes);
      const [section, count] = points.a ? [points.a, nVars] : [points.powers, domainSize + 6];
      assert.equal(section.length, count * G1_BYTES[curve]);
      for (const each of Object.values(points)) assert.equal(each.length % G1_BYTES[curve], 0);
    },
  },
  key: {
    samples: [noiseKey("bn254", 4).bytes, noiseKey("bls12-381", 2).bytes],
    async read(bytes) {
      const { signal } = new AbortController();
      const { header, preamble, read } = await survey(bytes, signal);
      const g1 = G1_BYTES[header.curve];
      assert.equal(preamble[0].g1.length, (header.nPublic + 2) * g1);
      for await (const { name, runs } of (await read(signal)).sections) {
        if (!runs) continue;
        const all = await Array.fromAsync(runs);
        const length = all.reduce((sum, run) => sum + (run.records ?? run).length, 0);
        const expected = name === "coefficients" ? 44 * header.coefficients : g1 * header.points[name];
        assert.equal(length, name === "b2" ? 2 * expected : expected);
        assert.ok(
          all.every(
            (run) => !run.places || run.places.at(-1) < (name === "h" ? header.domainSize : header.nVars),
          ),
        );
      }
    },
  },
  halo2: {
    samples: [
      Buffer.concat([u32(1), points("vesta/g1", "halo2", [2, 3, 4, 5, 6, 7])]),
      ...["snarkjs", "halo2-legacy"].map((format) =>
        Buffer.concat([u32(1), points("bn254/g1", format, [1, 2, 3, 4]), points("bn254/g2", format, [1, 2])]),
      ),
    ],
    async read(bytes) {
      const { k, format, points } = await readHalo2Params(bytes);
      assert.equal(points.gLagrange.length, 2 ** k * (format === "snarkjs" ? 64 : 32));
      assert.ok(bytes.equals(Buffer.concat([u32(k), ...Object.values(points)])));
    },
  },
  ptau: {
    samples: [ptau(), ptau("bls12-381")],
    async read(bytes) {
      const { curve, power, points, lagrange } = await readPtau(bytes);
      for (const name of Object.keys(points)) {
        assert.equal(
          lagrange(name, 2 ** power).length,
          2 ** power * G1_BYTES[curve] * (name === "tauG2" ? 2 : 1),
        );
      }
    },
  },
  wtns: {
    samples: [wtns(order, numbers), wtns(orderOf("bls12-381"), [])],
    async read(bytes) {
      const { curve, scalars } = await readWtns(bytes);
      assert.ok(bytes.includes(Buffer.concat([le(orderOf(curve), 32), u32(scalars.length / 32)])));
    },
  },
  kzg: {
    samples: [kzgText, kzgJson, Buffer.from(`\ufeff${kzgText}`, "utf16le")],
    async read(bytes) {
      const { points } = await readKzgSetup(bytes);
      const text = decodeText(bytes).toLowerCase();
      const [natural, reordered] = [points.g1Lagrange, points.g1LagrangeBitReversed].map((all) =>
        hex(all).match(/.{96}/g),
      );
      for (const point of natural) assert.ok(text.includes(point));
      assert.deepEqual(reordered.sort(), natural.sort());
    },
  },
  scalars: {
    samples: [
      numbers.join("\r\n"),
      `[${numbers.join(", ")}]`,
      JSON.stringify(
        padded.map((digits) => `0x${digits}`),
        null,
        1,
      ),
      `# a blob\n0x${padded.join("")}`,
      Buffer.from(`\ufeff${padded.join("\n")}`, "utf16le"),
    ],
    read(input) {
      const { bytes, scalarFormat, lines } = parseScalars(decodeText(input), { order, defaultFormat: "be" });
      assert.equal(bytes.length, 32 * lines.length);
      const text = linesOf(input);
      lines.forEach((line, i) => {
        const scalar = Buffer.from(bytes.subarray(32 * i, 32 * i + 32));
        assertWritten(BigInt(`0x${hex(scalarFormat === "le" ? scalar.reverse() : scalar)}`), text[line - 1]);
      });
    },
  },
  points: {
    samples: [KZG.g1_lagrange.slice(0, 3).join("\n"), JSON.stringify(KZG.g1_monomial.slice(0, 3), null, 1)],
    read(input) {
      const { points, lines } = parseEncodedPoints(decodeText(input), "short", { short: 48, long: 96 });
      assert.equal(Math.floor(points.length / 48), lines.length);
      const text = linesOf(input);
      for (const [i, line] of lines.entries())
        assert.ok(text[line - 1].includes(hex(points.subarray(48 * i, 48 * i + 48))));
    },
  },
  coordinates: {
    samples: [
      `1 2 3 4\n${numbers.join(",")}`,
      '[[["1", "2"], ["3", "4"]],\n [[5, 6], [7, 8]]]',
      '[{"y": {"c0": "0x1f", "c1": 2}, "x": {"c1": 3n, "c0": 4}}]',
    ],
    read(input) {
      const { points, lines } = parseCoordinates(decodeText(input), { group: "g2", fieldBytes: 32 });
      assert.equal(points.length, lines.length);
      const text = decodeText(input).toLowerCase();
      for (const { x, y } of points) for (const value of [x.c0, x.c1, y.c0, y.c1]) assertWritten(value, text);
    },
  },
};

const INTEGERS = [0, 1, 2, 10, 32, 33, 48, 255, 2 ** 31 - 1, 2 ** 31, 2 ** 32 - 1];
const WORDS = [
  ..."[]{}(),:;\"'#\n\r 0e9f-+.n",
  "0x",
  "//",
  "1e9",
  "null",
  "\ufeff",
  "\u2028",
  "\u201c",
  "\0",
  '"x":',
  '"__proto__":',
];

const fragment = fc.oneof(
  fc.uint8Array({ maxLength: 4 }),
  fc.constantFrom(...INTEGERS.map(u32), le(2n ** 64n - 1n, 8), le(2n ** 53n, 8)),
  fc.constantFrom(...WORDS.map((word) => Buffer.from(word))),
);
const edit = fc.record({
  kind: fc.constantFrom("overwrite", "overwrite", "overwrite", "insert", "delete", "cut", "copy", "flood"),
  // Headers are at the start, and deserve most of the edits.
  position: fc.oneof(fc.nat(160), fc.nat(8000)),
  length: fc.nat(200),
  fragment,
});

function applyEdit(bytes, { kind, position, length, fragment }) {
  const at = position % (bytes.length + 1);
  const splice = (removed, added) =>
    Buffer.concat([bytes.subarray(0, at), added, bytes.subarray(at + removed)]);
  if (kind === "overwrite") return splice(fragment.length, fragment);
  if (kind === "insert") return splice(0, fragment);
  if (kind === "delete") return splice(length, Buffer.alloc(0));
  if (kind === "copy") return splice(0, bytes.subarray(at, at + length));
  if (kind === "flood")
    return splice(0, Buffer.alloc(fragment.length * length * 100, fragment.length ? fragment : 0));
  return bytes.subarray(0, at);
}

const [name, runs, seed] = process.argv.slice(2);
const { samples, read } = TARGETS[name];
const counts = { accepted: 0, refused: 0 };

await fc.assert(
  fc.asyncProperty(
    fc.nat(samples.length - 1),
    fc.array(edit, { minLength: 1, maxLength: 4 }),
    async (sample, edits) => {
      try {
        await read(edits.reduce(applyEdit, Buffer.from(samples[sample])));
        counts.accepted++;
      } catch (error) {
        if (error.code !== "BAD_FILE") throw error;
        assert.match(error.message, /^[ -~]{10,400}$/, "a message must be one short printable line");
        counts.refused++;
      }
    },
  ),
  { numRuns: Number(runs), seed: Number(seed) },
);
console.log(JSON.stringify({ ...counts, peakMib: process.resourceUsage().maxRSS / 1024 }));
