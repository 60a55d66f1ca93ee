// Usage: npm test [-- STEP...]. Runs every check, or those whose names contain one of the given words.
import { parseArgs } from "node:util";
import { rustSteps } from "./checks/rust-steps.mjs";
import { runStep } from "./checks/steps.mjs";
import { main, ScriptError, secondsSince } from "./lib/process.mjs";
import { BROWSER_NAMES } from "./setup/browsers.mjs";
import { bunPath, WIDE_BUN } from "./setup/bun.mjs";
import { testEnvironment } from "./toolchain.mjs";

/** @typedef {import("./checks/steps.mjs").Step} Step */

const biome = { name: "biome", command: ["biome", "check", "--error-on-warnings"] };
const imports = { name: "imports", command: ["node", "scripts/check-imports.mjs"] };
const tsc = { name: "tsc", command: ["tsc"] };
const vitest = { name: "vitest", command: ["vitest", "run"] };
/** The suites that try each backend. In Bun they try `wide`. */
const BY_BACKEND = [
  ...["msm/sums", "msm/edwards", "msm/tables", "formats/points", "formats/scalars", "formats/validation"],
  ...["algebra/", "kzg/reference"],
];
const inBun = {
  name: "wide in Bun",
  command: [bunPath(WIDE_BUN), "--bun", "vitest", "run", ...BY_BACKEND.map((suite) => `tests/${suite}`)],
  env: { DO_NOT_TRACK: "1" },
};

await main(async () => {
  const start = performance.now();
  const { values, positionals } = parseArgs({
    options: { full: { type: "boolean" } },
    allowPositionals: true,
  });
  const full = values.full || process.env.MSM_FULL === "1";
  const build = { name: "build", command: ["node", "scripts/build.mjs", ...(full ? [] : ["--quick"])] };
  const projects = full ? [] : ["--project=package"];
  const playwright = { name: "playwright", command: ["playwright", "test", ...projects] };
  const stepsOnPackage = [tsc, vitest, ...(full ? [inBun] : []), playwright];
  const stepsOnSource = [biome, imports, ...rustSteps(full)];
  const chosen = choose([...stepsOnSource, build, ...stepsOnPackage], positionals);
  if (stepsOnPackage.some((step) => chosen.has(step))) chosen.add(build);

  const browsers = chosen.has(playwright) ? BROWSER_NAMES : [];
  const env = {
    ...(await testEnvironment(browsers)),
    ...(full && { MSM_FULL: "1" }),
    CARGO_INCREMENTAL: "0",
  };
  console.log(`Set up in ${secondsSince(start)}`);

  const total = { passed: 0, failed: 0 };
  /** @param {Step[]} steps */
  async function runInTurn(steps) {
    let allPassed = true;
    for (const step of steps.filter((step) => chosen.has(step))) {
      const { passed, failed } = await runStep(step, env);
      total.passed += passed;
      total.failed += failed;
      allPassed &&= failed === 0;
    }
    return allPassed;
  }

  // Compilers leave a core idle now and then, so they overlap. Tests of threads get the machine to themselves.
  const [built] = await Promise.all([runInTurn([build]), runInTurn(stepsOnSource)]);
  if (built) await runInTurn(stepsOnPackage);
  else console.log("The build failed, so the steps that need it did not run.");

  if (!process.env.MSM_VECTORS) console.log("MSM_VECTORS is not set, so tests on public data were skipped.");
  console.log(`Finished in ${secondsSince(start)}\n${total.passed} passed, ${total.failed} failed`);
  if (total.failed > 0) process.exitCode = 1;
});

/**
 * @param {Step[]} steps
 * @param {string[]} words
 */
function choose(steps, words) {
  if (words.length === 0) return new Set(steps);
  const chosen = words.flatMap((word) => {
    const matches = steps.filter(({ name }) => name.includes(word));
    if (matches.length > 0) return matches;
    throw new ScriptError(
      `No step matches "${word}". They are:\n${steps.map(({ name }) => name).join("\n")}`,
      2,
    );
  });
  return new Set(chosen);
}
