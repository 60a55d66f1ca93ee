/**
 * Compiles crates/msm-circom for each prime, and takes it apart for js/witness/optimize/link.ts.
 * Usage: node scripts/compile/circom-runtime.ts OUTPUT.json
 */
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  functionsOf,
  HEADER_BYTES,
  itemsOf,
  number,
  Reader,
  readExport,
  readImport,
  readSegment,
  readType,
  SECTION,
  sectionsOf,
} from "../../js/witness/optimize/binary.ts";
import {
  type Body,
  editCode,
  forEachInstruction,
  instruction,
  isLocal,
  OP,
  opensBlock,
  readBody,
  TYPE,
} from "../../js/witness/optimize/code.ts";
import { SNIPPET_LOCALS } from "../../js/witness/optimize/inline.ts";
import { CALLEE_BYTES, type Code, type Runtime, type Runtimes } from "../../js/witness/optimize/link.ts";
import { root } from "../lib/paths.mjs";
import { main, run } from "../lib/process.mjs";
import { WASM_TARGET } from "../setup/rust.mjs";

/** circom's runtime never touches the first of these ranges, and keeps nothing in the second between calls. */
const CONSTANTS = { start: 1024, end: 1280 };
const STACK = { start: 1280, end: 1920 };

/** What loops spend their calls on: counters, indices, bits and sums of them. */
const INLINED = /^Fr_(copy|toInt|isTrue|add|sub|mul|eq|lt|leq|gt|geq)$/;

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
function fixFrames(bodies: Body[], first: number): Body[] {
  const functions = bodies.map(({ code }) => {
    const instructions: number[][] = [];
    forEachInstruction(code, 0, (...instruction) => instructions.push(instruction));
    const prologue = instructions.findIndex(([opcode]) => opcode === OP.globalGet);
    const [opcode, frame] = prologue < 0 ? [OP.i32Const, 0] : instructions[prologue + 1];
    assert.equal(opcode, OP.i32Const, "a frame has a fixed size");
    const callees = instructions.filter(([opcode, index]) => opcode === OP.call && index >= first);
    return { frame, callees: callees.map(([, index]) => index - first), top: STACK.end };
  });
  const place = (index: number, top: number): void => {
    const entry = functions[index];
    entry.top = Math.min(entry.top, top);
    assert(entry.top - entry.frame >= STACK.start, "the frames fit");
    for (const callee of entry.callees) place(callee, entry.top - entry.frame);
  };
  for (const index of functions.keys()) place(index, STACK.end);
  return bodies.map(({ locals, code }, index) => {
    const edits = {
      [OP.globalGet]: instruction(OP.i32Const, functions[index].top),
      [OP.globalSet]: Uint8Array.of(OP.drop),
    };
    return { locals, code: editCode(code, (opcode) => edits[opcode]) };
  });
}

/** Code that does what a call does: it takes the arguments into the snippets' variables, and runs the body as a block. */
function snippetOf({ locals, code }: Body, type: Uint8Array): Uint8Array {
  const reader = new Reader(type.subarray(1));
  const [parameters, [result = TYPE.none]] = [[...reader.sized()], reader.sized()];
  const spellOut = (runs: number[][]): number[] => runs.flatMap(([count, type]) => Array(count).fill(type));
  const free = spellOut(SNIPPET_LOCALS);
  const places = [...parameters, ...spellOut(locals)].map((type) => {
    const place = free.indexOf(type);
    assert(place >= 0, "the snippets have variables enough");
    free[place] = TYPE.none;
    return place;
  });
  let depth = 0;
  const block = editCode(code, (opcode, local) => {
    depth += Number(opensBlock(opcode)) - Number(opcode === OP.end);
    if (opcode === OP.return) return instruction(OP.br, depth);
    return isLocal(opcode) ? instruction(opcode, places[local]) : undefined;
  });
  const takeArguments = parameters.map((_, i) => instruction(OP.localSet, places[i])).reverse();
  return Buffer.concat([...takeArguments, instruction(OP.block, result), block]);
}

const hex = (bytes: Uint8Array): string => Buffer.from(bytes).toString("hex");

/** `head` holds the numbers that go before the instructions. */
function encode(head: number[], code: Uint8Array): Code {
  const bytes = Buffer.concat([...head.map(number), code]);
  const callees: number[] = [];
  forEachInstruction(bytes, bytes.length - code.length, (opcode, _, start, end) => {
    if (opcode !== OP.call) return;
    assert.equal(end - start, 1 + CALLEE_BYTES, "a call has room for any index");
    callees.push(start + 1);
  });
  return [hex(bytes), ...callees];
}

function takeApart(module: Uint8Array): Runtime {
  const sections = sectionsOf(module.subarray(HEADER_BYTES));
  const types = itemsOf(sections, SECTION.type, readType);
  const originals = itemsOf(sections, SECTION.import, readImport).filter(({ isFunction }) => isFunction);
  const exports = itemsOf(sections, SECTION.export, readExport).filter(({ isFunction }) => isFunction);
  assert.equal(new Set(exports.map(({ index }) => index)).size, exports.length, "no two exports were merged");
  const functions = functionsOf(sections);
  const bodies = fixFrames(
    functions.map(({ body }) => readBody(body)),
    originals.length,
  );

  const segments = itemsOf(sections, SECTION.data, (reader) => ({
    encoded: reader.rest(),
    ...readSegment(reader),
  }));
  const [{ encoded, address, bytes }] = segments;
  assert(
    segments.length === 1 && address === CONSTANTS.start && address + bytes.length <= CONSTANTS.end,
    "the constants fit",
  );

  return {
    types: types.map(hex),
    originals: originals.map(({ name }) => name),
    functions: functions.map(({ type }, i) => {
      const { locals, code } = bodies[i];
      const replaces = exports.find(({ index }) => index === originals.length + i)?.name;
      const snippet = INLINED.test(replaces ?? "")
        ? encode([], snippetOf(bodies[i], types[type]))
        : undefined;
      return { type, body: encode([locals.length, ...locals.flat()], code), replaces, snippet };
    }),
    segment: hex(encoded),
  };
}

await main(async () => {
  const runtimes: Runtimes = { curves: {}, rows: [] };
  for (const curve of ["bn254", "bls12-381"]) {
    const { functions, ...rest } = takeApart(await compile(curve === "bn254" ? "" : curve));
    runtimes.curves[curve] = rest;
    for (const [row, entry] of functions.entries())
      runtimes.rows[row] = { ...runtimes.rows[row], [curve]: entry };
  }
  writeFileSync(process.argv[2], JSON.stringify(runtimes));
});
