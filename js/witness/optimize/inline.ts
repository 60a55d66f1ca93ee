/**
 * Copies the short paths of our functions into a circuit's loops. A call takes longer than such a path, and
 * engines inline only a few in each function.
 */
import { concat, sum } from "../../util/bytes.ts";
import { number } from "./binary.ts";
import {
  editCode,
  forEachInstruction,
  instruction,
  isLocal,
  OP,
  opensBlock,
  readBody,
  TYPE,
} from "./code.ts";

/** The variables that all snippets share. */
export const SNIPPET_LOCALS = [
  [3, TYPE.i32],
  [4, TYPE.i64],
];

/** A longer loop turns too seldom to repay its compiling. */
const LONGEST_LOOP_BYTES = 4096;

/** For the index of each function that has one, code that does what a call of it does. */
export type Snippets = Map<number, Uint8Array>;

interface Call {
  snippet: Uint8Array;
  start: number;
  end: number;
}

/** Returns what gives the new body of a function with so many parameters. */
export function inliner(snippets: Snippets): (body: Uint8Array, parameters: number) => Uint8Array {
  const byFirstLocal: Snippets[] = [];
  return (body, parameters) => {
    const { locals, code } = readBody(body);
    if (nextLoop(code, 0) < 0) return body;
    const firstLocal = parameters + sum(locals.map(([count]) => count));
    byFirstLocal[firstLocal] ??= moveLocals(snippets, firstLocal);
    const allLocals = [...locals, ...SNIPPET_LOCALS];
    const head = concat([allLocals.length, ...allLocals.flat()].map(number));
    return splice(head, code, callsInShortLoops(code, byFirstLocal[firstLocal]));
  };
}

function moveLocals(snippets: Snippets, first: number): Snippets {
  const move = (opcode: number, local: number) =>
    isLocal(opcode) ? instruction(opcode, first + local) : undefined;
  return new Map(Array.from(snippets, ([callee, snippet]) => [callee, editCode(snippet, move)]));
}

/** Spreads the code out from its end. A view of each piece would take longer than all the rest. */
function splice(head: Uint8Array, code: Uint8Array, calls: Call[]): Uint8Array {
  let growth = head.length + sum(calls.map(({ snippet, start, end }) => snippet.length - (end - start)));
  const body = new Uint8Array(code.length + growth);
  body.set(code);
  let placed = code.length;
  for (const { snippet, start, end } of calls.reverse()) {
    body.copyWithin(end + growth, end, placed);
    growth -= snippet.length - (end - start);
    body.set(snippet, start + growth);
    placed = start;
  }
  body.copyWithin(growth, 0, placed).set(head);
  return body;
}

function callsInShortLoops(code: Uint8Array, snippets: Snippets): Call[] {
  const calls: Call[] = [];
  for (let loop = nextLoop(code, 0), next = 0; loop >= 0; loop = nextLoop(code, next)) {
    const before = calls.length;
    let depth = 0;
    forEachInstruction(code, loop, (opcode, callee, start, end) => {
      const snippet = opcode === OP.call && snippets.get(callee);
      if (snippet) calls.push({ snippet, start, end });
      else if (opcode === OP.end) depth--;
      else if (opensBlock(opcode)) depth++;
      next = end;
      return depth === 0 || end - loop > LONGEST_LOOP_BYTES;
    });
    if (depth > 0) [calls.length, next] = [before, loop + 1];
  }
  return calls;
}

/**
 * Most code is in no short loop, so it is searched and not decoded. circom opens a block before each loop, and
 * those four bytes can mean nothing else in code without tables of branches or floating point, of which it has none.
 */
function nextLoop(code: Uint8Array, from: number): number {
  for (let at = code.indexOf(OP.loop, from); at >= 0; at = code.indexOf(OP.loop, at + 1)) {
    if (code[at + 1] === TYPE.none && code[at - 1] === TYPE.none && code[at - 2] === OP.block) return at;
  }
  return -1;
}
