/** Puts our runtime into a module. Every function of the module keeps its index. */
import { type Bytes, concat } from "../../util/bytes.ts";
import { inPieces } from "../../util/pace.ts";
import { number, Reader, SECTION, type Section, sectionsOf, sized, writeNumber } from "./binary.ts";
import { inliner, type Snippets } from "./inline.ts";
import { markOf } from "./mark.ts";
import { type Host, PLACES, RUNTIME_FUNCTIONS } from "./recognise.ts";

/** All that inlining adds must be compiled. The innermost templates come first, and so are served first. */
const MOST_GROWTH_BYTES = 4 * 1024 * 1024;
const LOCAL_NAMES = 2;
/** The linker leaves this much room for a callee's index. */
export const CALLEE_BYTES = 5;

/** Bytes in hex, and the offsets of their callees' indices. */
export type Code = [bytes: string, ...callees: number[]];

/** crates/msm-circom for one prime, as scripts/compile/circom-runtime.ts leaves it. */
export interface Runtime {
  types: string[];
  /** The functions of circom's that it calls. They have the first indices. */
  originals: string[];
  functions: { type: number; body: Code; replaces?: string | undefined; snippet?: Code | undefined }[];
  segment: string;
}

/**
 * Each row has one function for every curve. They are nearly the same, which gzip sees only if they are close
 * together, and in hex: in base64 a longer constant changes all that follows.
 */
export interface Runtimes {
  curves: Record<string, Omit<Runtime, "functions">>;
  rows: Record<string, Runtime["functions"][number]>[];
}

export async function link(host: Host, runtime: Runtime, signal: AbortSignal): Promise<Bytes> {
  const functions = [...host.functions];
  const places = runtime.originals.map((name) => functions.push(functions[PLACES[name]]) - 1);
  let next = functions.length;
  places.push(...runtime.functions.map(({ replaces }) => (replaces ? PLACES[replaces] : next++)));
  const relocate = ([text, ...callees]: Code): Uint8Array => {
    const code = decode(text);
    for (const callee of callees.map((at) => code.subarray(at, at + CALLEE_BYTES))) {
      writeNumber(callee, host.imports + places[new Reader(callee).number()]);
    }
    return code;
  };

  const snippets: Snippets = new Map();
  for (const [i, { type, body, snippet }] of runtime.functions.entries()) {
    const place = places[runtime.originals.length + i];
    functions[place] = { type: host.types.length + type, body: relocate(body) };
    if (snippet) snippets.set(host.imports + place, relocate(snippet));
  }

  const inline = inliner(snippets);
  let growth = 0;
  const inlineInto = (first: number, end: number): void => {
    for (const entry of functions.slice(RUNTIME_FUNCTIONS + first, RUNTIME_FUNCTIONS + end)) {
      const { type, body } = entry;
      const [, parameters] = host.types[type];
      if (growth < MOST_GROWTH_BYTES) entry.body = inline(body, parameters);
      growth += entry.body.length - body.length;
    }
  };
  await inPieces(host.functions.length - RUNTIME_FUNCTIONS, 4, inlineInto, signal);

  const edit = ({ id, content }: Section): Uint8Array[] => {
    if (id === SECTION.custom) return withoutLocalNames(content);
    if (id === SECTION.type) return extend(content, runtime.types.map(decode));
    if (id === SECTION.function) return [functions.length, ...functions.map(({ type }) => type)].map(number);
    if (id === SECTION.code)
      return [number(functions.length), ...functions.flatMap(({ body }) => sized([body]))];
    if (id === SECTION.data) return extend(content, [decode(runtime.segment)]);
    return id === SECTION.dataCount ? extend(content, [new Uint8Array()]) : [content];
  };
  const sections = [...host.sections, markOf(host)];
  return concat([
    host.header,
    ...sections.flatMap((section) => [number(section.id), ...sized(edit(section))]),
  ]);
}

/** Those of the functions that were replaced no longer fit, and tools would refuse the module. */
function withoutLocalNames(custom: Uint8Array): Uint8Array[] {
  const reader = new Reader(custom);
  if (reader.name() !== "name") return [custom];
  const kept = sectionsOf(reader.rest()).filter(({ id }) => id !== LOCAL_NAMES);
  return [
    custom.subarray(0, reader.at),
    ...kept.flatMap(({ id, content }) => [number(id), ...sized([content])]),
  ];
}

/** A section's content with more items. */
function extend(content: Uint8Array, items: Uint8Array[]): Uint8Array[] {
  const reader = new Reader(content);
  return [number(reader.number() + items.length), reader.rest(), ...items];
}

function decode(hex: string): Uint8Array {
  const bytes = new Uint8Array(hex.length / 2);
  for (let i = 0; i < bytes.length; i++) bytes[i] = parseInt(hex.slice(2 * i, 2 * i + 2), 16);
  return bytes;
}
