import type { Bytes } from "../../util/bytes.ts";
import { sectionsOf } from "./binary.ts";
import { link } from "./link.ts";
import { recognise } from "./recognise.ts";
import { RUNTIMES } from "./runtimes.ts";

export { MARK } from "./link.ts";

/**
 * A witness module with our arithmetic in it, if it has circom's. Only the runtime's code is read and the rest is
 * copied, so this takes a few milliseconds.
 */
export function optimize(module: Uint8Array): Bytes | undefined {
  try {
    const sections = sectionsOf(module);
    const host = recognise(sections);
    const runtime = host && RUNTIMES[host.curve];
    return runtime && link(module, sections, host, runtime);
  } catch {
    // Whether it is malformed or only unusual is for the engine to say.
    return undefined;
  }
}
