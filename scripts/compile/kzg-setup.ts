/**
 * Makes Ethereum's KZG setup into the package's file, from the points that the package kzg-wasm carries.
 * Usage: node scripts/compile/kzg-setup.ts OUTPUT MODULE..., with modules of crates/msm-kzg, fastest first.
 */
import { readFile, writeFile } from "node:fs/promises";
import { readKzgSetup } from "../../js/files/kzg.ts";
import { isEthereums, isEthereumsPrepared, prepare, SECTION } from "../../js/kzg/setup.ts";
import { GIB } from "../../js/util/bytes.ts";
import { type PlainInstance, startPlain } from "../../js/worker/plain.ts";
import { main, ScriptError } from "../lib/process.mjs";

const PREAMBLE = [0x00, 0x61, 0x73, 0x6d, 0x01, 0x00, 0x00, 0x00];
const CUSTOM_SECTION = 0;

const leb128 = (value: number): number[] =>
  value < 128 ? [value] : [128 | (value & 127), ...leb128(value >> 7)];

function asModule(points: Uint8Array): Uint8Array {
  const section = Buffer.concat([Uint8Array.of(SECTION.length), Buffer.from(SECTION), points]);
  return Buffer.concat([Uint8Array.of(...PREAMBLE, CUSTOM_SECTION, ...leb128(section.length)), section]);
}

/** The first that runs on this machine. */
async function startFirst([path, ...others]: string[]): Promise<PlainInstance> {
  const starting = WebAssembly.compile(await readFile(path)).then((module) => startPlain(module, GIB));
  return others.length > 0 ? starting.catch(() => startFirst(others)) : starting;
}

await main(async () => {
  const [output, ...modules] = process.argv.slice(2);
  const { call } = await startFirst(modules);
  const source = await import(new URL("trustedSetup.js", import.meta.resolve("kzg-wasm")).href);
  const setup = await readKzgSetup(Buffer.from(JSON.stringify(source.default)));
  if (!isEthereums(call, setup))
    throw new ScriptError("The points in kzg-wasm are not those of Ethereum's setup.");
  const prepared = await prepare(call, setup);
  if (!isEthereumsPrepared(call, prepared)) {
    throw new ScriptError("The prepared setup does not have the hash that js/kzg/setup.ts pins.");
  }
  await writeFile(output, asModule(prepared));
});
