// Makes the sample files beside it, from adult.circom and adult.json.

import { copyFile, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createEngine } from "msm-wasm/bls12-377";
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

async function makeAleo() {
  await using engine = await createEngine();
  const count = new Uint8Array(BigUint64Array.of(BigInt(COUNT)).buffer);
  await writeFile(here("powers.usrs"), [
    count,
    await generatePoints(engine.g1, { n: COUNT, format: "arkworks" }),
  ]);
  await writeFile(here("coefficients.bin"), await generateScalars(engine.g1, { n: COUNT }));
}

await makeCircuit();
await makeAleo();
