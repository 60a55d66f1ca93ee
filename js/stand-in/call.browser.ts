/** A page downloads the prover when it first calls it. The build swaps this file for call.node.ts in Node's bundles. */
import { MsmError, messageOf } from "../errors.ts";
import { abortable } from "../util/abort.ts";
import { wipe } from "../util/bytes.ts";
import type { Calls } from "./prover.ts";
import { snapshot } from "./snapshot.ts";

let loading: Promise<void> | undefined;
let loaded: Calls | undefined;

export async function call(name: keyof Calls, args: unknown[]): Promise<unknown> {
  if (loaded) return Reflect.apply(loaded[name], undefined, args);
  if (name === "release" && !loading) return undefined;
  const secrets: Uint8Array[] = [];
  try {
    const copies = snapshot(name, args, secrets);
    const signal = copies.map((copy) => Object(copy).signal).find((each) => each?.throwIfAborted);
    loading ??= load();
    await (signal ? abortable(loading, signal) : loading);
    // It makes its own copies before it returns.
    return call(name, copies);
  } finally {
    secrets.forEach(wipe);
  }
}

async function load(): Promise<void> {
  try {
    loaded = (await import("./prover.ts")).standIn;
  } catch (cause) {
    loading = undefined;
    const fix = 'Serve it beside index.js. A service worker must import "msm-wasm/groth16" instead.';
    throw new MsmError("LOAD_FAILED", `Could not load groth16.js: ${messageOf(cause)}. ${fix}`, { cause });
  }
}
