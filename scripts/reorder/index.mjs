/** Puts a module's similar functions side by side, which makes it a twentieth smaller gzipped. No instruction moves. */
import { HEADER_BYTES, itemsOf, listOf, number, Renumbering, SECTION, sectionsOf, sized } from "./binary.mjs";
import { compressibleOrder } from "./order.mjs";

/**
 * The sections that name functions, other than the code.
 * @type {Record<number, (copy: Renumbering) => void>}
 */
const PASSES = {
  [SECTION.start]: (copy) => copy.pass("f"),
  [SECTION.export](copy) {
    for (let left = copy.number(); left > 0; left--) {
      copy.sized();
      copy.pass(copy.number() === 0 ? "f" : "n");
    }
  },
  [SECTION.element](copy) {
    for (let left = copy.number(); left > 0; left--) {
      if (copy.number() !== 0) throw new RangeError("Only segments of the first table are known.");
      copy.pass("bnb");
      copy.pass("f".repeat(copy.number()));
    }
  },
};

/**
 * Read here, since the Node that builds may not know every instruction of the module.
 * @param {import("./binary.mjs").Reader} reader
 */
function isFunctionImport(reader) {
  reader.sized();
  reader.sized();
  const [kind, typeOrFlags] = [reader.number(), reader.number()];
  if (kind === 0) return true;
  if (kind !== 2) throw new RangeError("Only imports of functions and memories are known.");
  // A memory has its least size, and may have a greatest.
  for (let limits = 1 + (typeOrFlags & 1); limits > 0; limits--) reader.number();
  return false;
}

/** @param {Uint8Array} module */
export function reorderFunctions(module) {
  const sections = sectionsOf(module);
  const contents = Object.fromEntries(sections);
  const types = itemsOf(contents[SECTION.function], (reader) => number(reader.number()));
  const bodies = itemsOf(contents[SECTION.code], (reader) => reader.sized());
  const imported = itemsOf(contents[SECTION.import] ?? number(0), isFunctionImport).filter(Boolean).length;

  const order = compressibleOrder(bodies);
  const places = new Map(order.map((old, place) => [imported + old, imported + place]));
  const renumbered = (/** @type {Uint8Array} */ bytes, /** @type {(copy: Renumbering) => void} */ pass) => {
    const copy = new Renumbering(bytes, (index) => places.get(index) ?? index);
    pass(copy);
    return copy.finish();
  };
  const passBody = (/** @type {Renumbering} */ copy) => {
    copy.pass("nb".repeat(copy.number()));
    while (!copy.isDone) copy.instruction();
  };
  const rewrite = (/** @type {number} */ id, /** @type {Uint8Array} */ content) => {
    if (id === SECTION.function) return listOf(order.map((old) => types[old]));
    if (id === SECTION.code) return listOf(order.map((old) => sized(renumbered(bodies[old], passBody))));
    return id in PASSES ? renumbered(content, PASSES[id]) : content;
  };
  // Custom sections are for tools, and some of them name functions.
  const kept = sections.filter(([id]) => id !== SECTION.custom);
  return Buffer.concat([
    module.subarray(0, HEADER_BYTES),
    ...kept.flatMap(([id, content]) => [number(id), sized(rewrite(id, content))]),
  ]);
}
