/**
 * A custom section marks an optimized module. It holds the longest range of memory that no data fills, which is
 * where the signals will be, so that a runner need not read that range to learn that it is empty.
 */
import type { Range } from "../../circom/snapshot.ts";
import { concat } from "../../util/bytes.ts";
import { number, Reader, SECTION, type Section, sized } from "./binary.ts";
import type { Host } from "./recognise.ts";

const NAME = "msm-wasm";

export function markOf({ segments }: Host): Section {
  let [blank, filled]: [Range, number] = [[0, 0], 0];
  for (const { address, bytes } of [...segments].sort((a, b) => a.address - b.address)) {
    if (address - filled > blank[1] - blank[0]) blank = [filled, address];
    filled = Math.max(filled, address + bytes.length);
  }
  return {
    id: SECTION.custom,
    content: concat([...sized([new TextEncoder().encode(NAME)]), ...blank.map(number)]),
  };
}

/** The range, if the module has the mark. */
export function readMark(module: WebAssembly.Module): Range | undefined {
  const [content] = WebAssembly.Module.customSections(module, NAME);
  const reader = content && new Reader(new Uint8Array(content));
  return reader && [reader.number(), reader.number()];
}
