/**
 * Writes built/ from sources/, with circom and snarkjs. Keys come out different each time.
 * Usage: node tests/circuits/make.ts [NAME...]
 */
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { copyFileSync, existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { curves, powersOfTau, zKey } from "snarkjs";
import { SNARKJS_NAMES } from "../../js/manifest.ts";
import { compileCircuit } from "../../tooling/circom.ts";
import { circuit, OLD_COMPILERS, RECIPES } from "./index.ts";

const scratch = mkdtempSync(join(tmpdir(), "msm-wasm-circuits-"));
const inMemory = () => ({ type: "mem" });

async function ptauOf(curve, power) {
  const path = join(scratch, `${curve}.${power}.ptau`);
  if (existsSync(path)) return path;
  const [fresh, contributed] = [inMemory(), inMemory()];
  await powersOfTau.newAccumulator(await curves.getCurveFromName(SNARKJS_NAMES[curve]), power, fresh);
  await powersOfTau.contribute(fresh, contributed, "tests", randomUUID());
  await powersOfTau.preparePhase2(contributed, path);
  return path;
}

async function make(name, curve, { source = name, input, power, optimization, compiler }) {
  const built = circuit(name, curve);
  const folder = join(scratch, `${name}.${curve}`);
  const { r1cs, wasm, generator } = await compileCircuit(
    join(import.meta.dirname, "sources", `${source}.circom`),
    folder,
    { curve, optimization, packageVersion: OLD_COMPILERS[compiler] },
  );
  copyFileSync(wasm, built.wasm);
  writeFileSync(join(folder, "input.json"), JSON.stringify(input));
  execFileSync(process.execPath, [generator, wasm, join(folder, "input.json"), built.wtns]);
  if (!power) return;
  const fresh = inMemory();
  await zKey.newZKey(r1cs, await ptauOf(curve, power), fresh);
  await zKey.contribute(fresh, built.zkey, "tests", randomUUID());
  writeFileSync(built.vkey, JSON.stringify(await zKey.exportVerificationKey(built.zkey)));
}

try {
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(RECIPES)) {
    for (const curve of RECIPES[name].curves ?? ["bn254"]) {
      console.log(name, curve);
      await make(name, curve, RECIPES[name]);
    }
  }
} finally {
  rmSync(scratch, { recursive: true });
}
// snarkjs's workers would keep the process alive.
process.exit();
