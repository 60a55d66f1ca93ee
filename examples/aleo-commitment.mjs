// Commits to a polynomial on Aleo's universal setup, and prints the commitment as snarkVM serialises it.

import { readFile } from "node:fs/promises";
import { pathToFileURL } from "node:url";
import { createEngine } from "msm-wasm/bls12-377";

const [coefficientsPath, ...setupPaths] = process.argv.slice(2);
if (setupPaths.length === 0) {
  console.error(
    "usage: node aleo-commitment.mjs COEFFICIENTS powers-of-beta-15.usrs [powers-of-beta-16.usrs ...]",
  );
  process.exit(2);
}

const engine = await createEngine();
// Each file of the setup continues the one before it.
const setup = setupPaths.map((path) => pathToFileURL(path));
const powers = await engine.g1.loadBases(setup, { format: "arkworks" });

// With an offset, the polynomial may have fewer coefficients than the setup has powers.
const commitment = await powers.msm(await readFile(coefficientsPath), {
  offset: 0,
  output: "arkworks-compressed",
});
console.log(Buffer.from(commitment).toString("hex"));
await engine.dispose();
