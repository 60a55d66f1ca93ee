import type { Bytes } from "../../util/bytes.ts";
import { link } from "./link.ts";
import { recognise } from "./recognise.ts";
import { RUNTIMES } from "./runtimes.ts";

export { readMark } from "./mark.ts";

/** A witness module with our arithmetic in it, if it has circom's. It works in slices. */
export async function optimize(module: Uint8Array, signal: AbortSignal): Promise<Bytes | undefined> {
  try {
    const host = recognise(module);
    if (!host || !RUNTIMES) return undefined;
    const functions = RUNTIMES.rows.flatMap((row) => row[host.curve] ?? []);
    return await link(host, { ...RUNTIMES.curves[host.curve], functions }, signal);
  } catch {
    signal.throwIfAborted();
    // Whether it is malformed or only unusual is for the engine to say.
    return undefined;
  }
}
