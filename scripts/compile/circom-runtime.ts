/**
 * Compiles crates/msm-circom for each prime, and takes it apart for js/witness/optimize/link.ts.
 * Usage: node scripts/compile/circom-runtime.ts OUTPUT.json
 */
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  I32_CONST,
  itemsOf,
  Reader,
  readExport,
  readImport,
  readSegment,
  readType,
  SECTION,
  sectionsOf,
} from "../../js/witness/optimize/binary.ts";
import { CALL, editCode } from "../../js/witness/optimize/code.ts";
import { root } from "../lib/paths.mjs";
import { main, run } from "../lib/process.mjs";
import { WASM_TARGET } from "../setup/rust.mjs";

/** circom's runtime never touches the first of these ranges, and keeps nothing in the second between calls. */
const CONSTANTS = { start: 1024, end: 1280 };
const STACK = { start: 1280, end: 1920 };

const [DROP, GLOBAL_GET, GLOBAL_SET] = [0x1a, 0x23, 0x24];

async function compile(features: string): Promise<Uint8Array> {
  // The folder and flags of the other modules, whose standard library it shares.
  const target = join(root, "target", "wasm-unshared");
  await run(
    [
      ...["cargo", "rustc", "--package", "msm-circom", "--release", "--target", WASM_TARGET],
      ...["--config", join(root, ".cargo", "wasm.toml"), "--features", features, "--"],
      ...["-Clink-arg=--no-stack-first", `-Clink-arg=--global-base=${CONSTANTS.start}`],
    ],
    { env: { ...process.env, CARGO_TARGET_DIR: target, RUSTC_BOOTSTRAP: "1" } },
  );
  return readFileSync(join(target, WASM_TARGET, "release", "msm_circom.wasm"));
}

/**
 * Gives each function a frame at a fixed address, below those of its callers. A stack pointer would stay where a
 * trap had left it. `first` is the index of the first body.
 */
function fixFrames(bodies: Uint8Array[], first: number): Uint8Array[] {
  const functions = bodies.map((body) => {
    const instructions: [number, number][] = [];
    editCode(body, (...instruction) => void instructions.push(instruction));
    const prologue = instructions.findIndex(([opcode]) => opcode === GLOBAL_GET);
    const [opcode, frame] = prologue < 0 ? [I32_CONST, 0] : instructions[prologue + 1];
    assert.equal(opcode, I32_CONST, "a frame has a fixed size");
    const callees = instructions.filter(([opcode, index]) => opcode === CALL && index >= first);
    return { frame, callees: callees.map(([, index]) => index - first), top: STACK.end };
  });
  const place = (index: number, top: number): void => {
    const entry = functions[index];
    entry.top = Math.min(entry.top, top);
    assert(entry.top - entry.frame >= STACK.start, "the frames fit");
    for (const callee of entry.callees) place(callee, entry.top - entry.frame);
  };
  for (const index of functions.keys()) place(index, STACK.end);
  return bodies.map((body, index) => {
    const { top } = functions[index];
    const edits = {
      [GLOBAL_GET]: Uint8Array.of(I32_CONST, top | 128, top >> 7),
      [GLOBAL_SET]: Uint8Array.of(DROP),
    };
    return editCode(body, (opcode) => edits[opcode]);
  });
}

function takeApart(module: Uint8Array): object {
  const base64 = (bytes: Uint8Array): string => Buffer.from(bytes).toString("base64");
  const sections = sectionsOf(module);
  const imports = itemsOf(sections, SECTION.import, readImport);
  const originals = imports.filter(({ isFunction }) => isFunction).map(({ name }) => name);
  const exports = itemsOf(sections, SECTION.export, readExport).filter(({ isFunction }) => isFunction);
  const types = itemsOf(sections, SECTION.function, (reader) => reader.number());
  const bodies = fixFrames(
    itemsOf(sections, SECTION.code, (reader) => reader.sized()),
    originals.length,
  );

  const data = new Reader(sections.find(({ id }) => id === SECTION.data)?.content ?? new Uint8Array());
  assert.equal(data.number(), 1, "the constants are one segment");
  const segment = data.rest();
  const { address, bytes } = readSegment(data);
  assert(address === CONSTANTS.start && address + bytes.length <= CONSTANTS.end, "the constants fit");
  assert.equal(new Set(exports.map(({ index }) => index)).size, exports.length, "no two exports were merged");

  return {
    types: itemsOf(sections, SECTION.type, readType).map(base64),
    originals,
    functions: bodies.map((body, i) => ({
      replaces: exports.find(({ index }) => index === originals.length + i)?.name,
      type: types[i],
      body: base64(body),
    })),
    segment: base64(segment),
  };
}

await main(async () => {
  const runtimes = {
    bn254: takeApart(await compile("")),
    "bls12-381": takeApart(await compile("bls12-381")),
  };
  writeFileSync(process.argv[2], JSON.stringify(runtimes));
});
