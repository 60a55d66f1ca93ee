// Runs in an ARM64 engine under qemu, and prints what it computed as JSON. The test checks it.
import { readFileSync } from "node:fs";

const { options, sums, values, zkey, wtns } = JSON.parse(readFileSync(process.argv[2], "utf8"));
const bytes = (hex) => Uint8Array.from(Buffer.from(hex, "hex"));
const result = { sums: [] };

// Bun 1.1 has too little of Node's API for workers and paths, so it gets what a page has: web workers, and bytes.
if (!process.getBuiltinModule) {
  options.createWorker = () => new Worker(new URL("../../dist/worker.js", import.meta.url).href);
}

for (const curve of new Set(sums.map(({ curve }) => curve))) {
  const engine = await (await import(`msm-wasm/${curve}`)).createEngine(options);
  for (const { group, points, scalars } of sums.filter((sum) => sum.curve === curve)) {
    const sum = await engine[group].msm(bytes(points), bytes(scalars), {
      format: "arkworks",
      validate: "none",
    });
    result.sums.push(Buffer.from(sum).toString("hex"));
  }
  if (curve === "bn254") result.transform = (await engine.fr.ntt(values.map(BigInt))).map(String);
  result.info = engine.info;
  await engine.dispose();
}

const prover = await (await import("msm-wasm/groth16")).createProver(readFileSync(zkey), options);
result.proof = await prover.prove(readFileSync(wtns), { check: false });
await prover.dispose();
console.log(JSON.stringify(result));
