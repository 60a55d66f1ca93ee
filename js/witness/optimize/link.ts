/** Puts our runtime into a module. No function of the module gets another index, so its own code stays as it is. */
import { type Bytes, concat } from "../../util/bytes.ts";
import { HEADER_BYTES, name, number, Reader, SECTION, type Section, sized } from "./binary.ts";
import { renumberCalls } from "./code.ts";
import { PLACES, type Recognised, RUNTIME_FUNCTIONS } from "./recognise.ts";

/** The custom section that marks an optimized module. */
export const MARK = "msm-wasm";

/** crates/msm-circom for one prime, as scripts/compile/circom-runtime.ts leaves it. Bytes are in base64. */
export interface Runtime {
  types: string[];
  /** The functions of circom's that it calls. They have the first indices. */
  originals: string[];
  functions: { replaces?: string; type: number; body: string }[];
  segment: string;
}

export function link(module: Uint8Array, sections: Section[], host: Recognised, runtime: Runtime): Bytes {
  const bodies = [...host.bodies];
  const added = runtime.originals.map((name) => ({
    type: host.types[PLACES[name]],
    body: bodies[PLACES[name]],
  }));
  let next = host.types.length;
  const places = [
    ...runtime.originals.map(() => next++),
    ...runtime.functions.map(({ replaces }) => (replaces ? PLACES[replaces] : next++)),
  ];
  for (const { replaces, type, body: text } of runtime.functions) {
    const body = renumberCalls(decode(text), (callee) => host.imports + places[callee]);
    if (replaces) bodies[PLACES[replaces]] = body;
    else added.push({ type: host.typeCount + type, body });
  }

  const edit = ({ id, content }: Section): Uint8Array[] => {
    if (id === SECTION.type) return extend(content, runtime.types.map(decode));
    if (id === SECTION.function)
      return extend(
        content,
        added.map(({ type }) => number(type)),
      );
    if (id === SECTION.data) return extend(content, [decode(runtime.segment)]);
    if (id === SECTION.dataCount) return extend(content, [new Uint8Array()]);
    if (id !== SECTION.code) return [content];
    const reader = new Reader(content);
    const [count] = extend(
      content,
      added.map(({ body }) => body),
    );
    reader.list(() => reader.sized(), RUNTIME_FUNCTIONS);
    return [
      count,
      ...bodies.flatMap((body) => sized(body)),
      reader.rest(),
      ...added.flatMap(({ body }) => sized(body)),
    ];
  };
  const marked = [...sections, { id: SECTION.custom, content: name(MARK) }];
  const parts = marked.flatMap((section) => [number(section.id), ...sized(...edit(section))]);
  return concat([module.subarray(0, HEADER_BYTES), ...parts]);
}

/** A section's content with more items. */
function extend(content: Uint8Array, items: Uint8Array[]): Uint8Array[] {
  const reader = new Reader(content);
  return [number(reader.number() + items.length), reader.rest(), ...items];
}

function decode(base64: string): Uint8Array {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}
