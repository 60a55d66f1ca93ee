// Usage: node circomkit.js INPUT
import { cpSync, readFileSync } from "node:fs";
import { Circomkit } from "circomkit";

const kit = new Circomkit({ verbose: false });
const input = JSON.parse(process.argv[2]);
cpSync("public/circuit.wasm", kit.path.ofCircuit("chain", "wasm"));
cpSync("public/circuit.zkey", kit.path.ofCircuit("chain", "pkey"));
const read = (path) => JSON.parse(readFileSync(path, "utf8"));

await kit.witness("chain", "one", input);
const { json: witness } = await kit.json("wtns", "chain", "one");
const verificationKey = read(await kit.vkey("chain"));
const folder = await kit.prove("chain", "one", input);
const report = {
  witness: witness.map(String),
  verificationKey,
  proof: read(`${folder}/groth16_proof.json`),
  publicSignals: read(`${folder}/public.json`),
  isValid: await kit.verify("chain", "one"),
};
console.log(JSON.stringify(report));
