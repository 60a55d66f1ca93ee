import { stripVTControlCharacters } from "node:util";
import { attempt, secondsSince } from "../lib/process.mjs";

/** @typedef {{ name: string, command: string[], env?: import("../lib/process.mjs").Environment }} Step */
/** @typedef {{ passed: number, failed: number, skipped: number }} Tally */

/** The lines in which Cargo, vitest and Playwright total their tests. */
const TOTALS = /^test result: .*|^ +Tests {2}\d.*|^ {2}\d+ (?:passed|failed|skipped)\b.*/gm;

/**
 * Counts the tests in a step's output. A step that fails without a failing test, or has none, counts as one.
 * @param {{ status: number, output: string }} result
 * @returns {Tally}
 */
export function tally({ status, output }) {
  const totals = stripVTControlCharacters(output).match(TOTALS)?.join("\n") ?? "";
  /** @param {string} word */
  const count = (word) =>
    [...totals.matchAll(new RegExp(`(\\d+) (?:${word})`, "g"))].reduce((sum, [, n]) => sum + Number(n), 0);
  return {
    passed: totals === "" && status === 0 ? 1 : count("passed"),
    failed: status === 0 ? 0 : Math.max(1, count("failed")),
    skipped: count("skipped|ignored"),
  };
}

/**
 * Runs a step and prints its verdict and time. Its own output is shown only if it fails.
 * @param {Step} step
 * @param {import("../lib/process.mjs").Environment} env
 */
export async function runStep(step, env) {
  console.log(`...   ${step.name}`);
  const start = performance.now();
  const result = await attempt(step.command, { env: { ...env, ...step.env } });
  const counts = tally(result);
  if (counts.failed > 0) console.log(`\n$ ${step.command.join(" ")}\n${result.output}`);
  const details = Object.entries(counts).flatMap(([word, n]) => (n > 0 ? `${n} ${word}` : []));
  const verdict = counts.failed > 0 ? "FAIL" : "ok";
  console.log(
    `${verdict.padEnd(6)}${step.name.padEnd(40)}${secondsSince(start).padStart(9)}  ${details.join(", ")}`,
  );
  return counts;
}
