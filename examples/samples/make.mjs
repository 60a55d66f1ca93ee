// Makes the sample files beside it, from adult.circom and adult.json.

import { createHash } from "node:crypto";
import { copyFile, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { bls12_381 } from "@noble/curves/bls12-381.js";
import { createEngine as createBls377 } from "msm-wasm/bls12-377";
import { createEngine as createBls381 } from "msm-wasm/bls12-381";
import { createProver } from "msm-wasm/groth16";
import { generatePoints, generateScalars } from "msm-wasm/testing";
import { root } from "../../scripts/lib/paths.mjs";
import { compileCircuit } from "../../tooling/circom.ts";
import { makeKey } from "../../tooling/keys.ts";

const COUNT = 64;
const here = (name) => join(import.meta.dirname, name);

async function makeCircuit() {
  const { r1cs, wasm } = await compileCircuit(here("adult.circom"), join(root, "build", "samples"));
  await copyFile(wasm, here("adult.wasm"));
  await writeFile(here("adult.zkey"), await makeKey(await readFile(r1cs)));
  await using prover = await createProver(here("adult.zkey"), { circuit: wasm });
  await writeFile(
    here("adult.wtns"),
    await prover.witness(JSON.parse(await readFile(here("adult.json"), "utf8"))),
  );
}

/** A setup with the powers of 7, and a blob that counts from 1. */
async function makeKzg() {
  await using engine = await createBls381();
  const powers = Array.from({ length: COUNT }, (_, i) =>
    bls12_381.G1.Point.BASE.multiply(7n ** BigInt(i)).toBytes(),
  );
  const setup = await engine.g1.loadBases(Buffer.concat(powers), { format: "zcash-compressed" });
  const table = await buffer(setup.exportTable());
  const integrity = `sha256-${createHash("sha256").update(table).digest("base64")}`;
  await writeFile(here("kzg.table"), table);
  await writeFile(here("kzg.json"), `{ "integrity": "${integrity}" }\n`);
  await writeFile(
    here("blob.bin"),
    Uint8Array.from({ length: 32 * COUNT }, (_, i) => (i % 32 === 31 ? (i + 1) / 32 : 0)),
  );
}

async function makeAleo() {
  await using engine = await createBls377();
  const count = new Uint8Array(BigUint64Array.of(BigInt(COUNT)).buffer);
  await writeFile(here("powers.usrs"), [
    count,
    await generatePoints(engine.g1, { n: COUNT, format: "arkworks" }),
  ]);
  await writeFile(here("coefficients.bin"), await generateScalars(engine.g1, { n: COUNT }));
}

await makeCircuit();
await makeKzg();
await makeAleo();
