import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { createEngine } from "msm-wasm/bls12-381";
import { loadKzg } from "msm-wasm/kzg";
import { beforeAll, describe, expect, test } from "vitest";
import { power, rootOfUnity } from "../../tooling/modular.ts";
import { full, root, vectorPath, vectors } from "../support/environment.ts";
import {
  backends,
  blobOf,
  element,
  G1,
  G2,
  hex,
  IDENTITY,
  OUTSIDE_SUBGROUP,
  R,
  range,
  shifted,
} from "./support.ts";

const shipped = (path) => readFileSync(join(root, "dist", path));

describe("the package's files", () => {
  test.for(backends)("with %s, all that the entry ever downloads is at most 600 KB gzipped", (backend) => {
    const files = ["browser/kzg.js", "worker.js", `wasm/kzg.${backend}.wasm`, "wasm/kzg.setup.wasm"];
    expect(files.reduce((sum, file) => sum + gzipSync(shipped(file)).length, 0)).toBeLessThanOrEqual(600_000);
  });

  test("locateWasm moves both, also as modules", async () => {
    const asked = [];
    const locateWasm = (file) => asked.push(file) && WebAssembly.compile(shipped(`wasm/${file}`));
    await using kzg = await loadKzg({ locateWasm });
    expect(asked.sort()).toEqual(["kzg.fma.wasm", "kzg.setup.wasm"]);
    expect(kzg.blobToKzgCommitment(blobOf(() => 1n))).toEqual(G1.Point.BASE.toBytes());
  });

  test.for([
    ["kzg.setup.wasm", (bytes) => bytes.with(-5, bytes.at(-5) ^ 1), "not those of Ethereum's setup"],
    ["kzg.setup.wasm", () => shipped("wasm/kzg.fma.wasm"), "not those of Ethereum's setup"],
    ["kzg.fma.wasm", () => shipped("wasm/bls12-381.fma.unshared.wasm"), "does not fit this release"],
  ])("a wrong %s is refused", async ([name, change, words]) => {
    const locateWasm = (file) => (file === name ? change(shipped(`wasm/${file}`)) : undefined);
    await expect(loadKzg({ backend: "fma", locateWasm })).rejects.toMatchObject({
      code: "LOAD_FAILED",
      message: expect.stringContaining(words),
    });
  });

  test.skipIf(!vectors)("they stand in for c-kzg's own file", async () => {
    const asked = [];
    const locateWasm = (file) => void asked.push(file);
    await using _kzg = await loadKzg({ setup: vectorPath("kzg4844", "trusted_setup.txt"), locateWasm });
    expect(asked).toContain("kzg.setup.wasm");
  });
});

describe("another setup", () => {
  const TAU = 1337n;
  const OMEGA = rootOfUnity(7n, 4096, R);
  const inG1 = (value) => G1.Point.BASE.multiply(value % R).toBytes();
  const inG2 = (value) => G2.Point.BASE.multiply(value).toBytes();
  const reversed = (i) => BigInt(`0b${[...i.toString(2).padStart(12, "0")].reverse().join("")}`);
  let points;

  beforeAll(async () => {
    await using engine = await createEngine({ mode: "inline" });
    const powers = await engine.fr.powers(TAU, 4096);
    const multiples = async (group, generator, scalars) => {
      const all = await group.multiples(generator, await scalars.read({ output: "bigint" }), {
        format: "zcash-compressed",
      });
      return range(scalars.length).map((i) => all.subarray(i * generator.length, (i + 1) * generator.length));
    };
    points = {
      g1_monomial: await multiples(engine.g1, inG1(1n), powers),
      g1_lagrange: await multiples(engine.g1, inG1(1n), await powers.ntt({ inverse: true, root: OMEGA })),
      g2_monomial: await multiples(engine.g2, inG2(1n), await powers.slice(0, 65)),
    };
  });

  const fileOf = (lists) =>
    Buffer.from(
      JSON.stringify({ ...points, ...lists }, (_, value) =>
        value instanceof Uint8Array ? hex(value) : value,
      ),
    );

  test.for([
    ["with its monomial points", {}],
    ...(full ? [["from before EIP-7594", { g1_monomial: [] }]] : []),
  ])("%s gives the commitment and proofs that its secret does", async ([, lists]) => {
    await using kzg = await loadKzg({ setup: fileOf(lists), maxMemory: 16 << 20 });
    // X^65, whose quotient by X^64 - y is X.
    const blob = blobOf((i) => power(OMEGA, 65n * reversed(i), R));
    const [{ commitment, cells, proofs }] = await kzg.proveBlobs([blob], { cells: true });
    expect(commitment).toEqual(inG1(TAU ** 65n));
    expect(proofs).toEqual(Array(128).fill(inG1(TAU)));
    expect(kzg.verifyCellKzgProofBatch([commitment], [99], [cells[99]], [proofs[99]])).toBe(true);
    // One is a point of the domain.
    const [proof, y] = kzg.computeKzgProof(blob, element(1n));
    expect([proof, y]).toEqual([inG1((TAU ** 65n - 1n) / (TAU - 1n)), element(1n)]);
    expect(kzg.verifyKzgProof(commitment, element(1n), y, proof)).toBe(true);
  });

  const G2_IDENTITY = Uint8Array.of(0xc0, ...new Uint8Array(95));
  /** The twist has a point with x = 2. */
  const OUTSIDE_G2 = Uint8Array.of(0x80, ...new Uint8Array(94), 2);

  test.for([
    ["g2Monomial[0] is the identity", "g2_monomial", (list) => list.map(() => G2_IDENTITY)],
    ["g2Monomial[1] is the identity", "g2_monomial", (list) => list.with(1, G2_IDENTITY)],
    ["g2Monomial[1] is on the curve but not in", "g2_monomial", (list) => list.with(1, OUTSIDE_G2)],
    ["g2Monomial[64] does not match", "g2_monomial", (list) => list.with(64, inG2(5n))],
    ["g1Lagrange[7] is on the curve but not in", "g1_lagrange", (list) => list.with(7, OUTSIDE_SUBGROUP)],
    ["g1Lagrange[9] is the identity", "g1_lagrange", (list) => list.with(9, IDENTITY)],
    ["Lagrange points that do not match", "g1_lagrange", (list) => list.with(1, list[2]).with(2, list[1])],
    ["not the powers of one number", "g1_monomial", (list) => list.with(4095, shifted(list[4095], 1n))],
    ["blobs need 4096 and 65", "g2_monomial", (list) => list.slice(0, 2)],
  ])("is refused: %s", async ([words, name, change]) => {
    await expect(
      loadKzg({ setup: fileOf({ [name]: change(points[name]) }), mode: "inline" }),
    ).rejects.toMatchObject({
      name: "MsmError",
      message: expect.stringContaining(words),
    });
  });
});
