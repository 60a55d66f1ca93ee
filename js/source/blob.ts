/** Parts of a `Blob`. Some releases of Node 20 and 22 misplace the end of a slice of a slice of a file. */
import type { LazySection } from "../types.ts";

export type Sliceable = Blob | LazySection;

/** Registered, since one entry's slices are read by another. */
const PLACE = Symbol.for("msm-wasm.place");

interface Place {
  root: Sliceable;
  offset: number;
}

/** Of the caller's own slices, which such a Node reads rightly only as a whole. */
const wholes = new WeakMap<Sliceable, Promise<ArrayBuffer>>();

function placeOf(blob: Sliceable): Place {
  return (blob as { [PLACE]?: Place })[PLACE] ?? { root: blob, offset: 0 };
}

/** Always cuts from the `Blob` that the caller gave. */
export function sliceBlob(blob: Sliceable, start: number, end: number): Sliceable {
  const { root, offset } = placeOf(blob);
  const [from, to] = [start, end].map((at) => offset + Math.min(at, blob.size));
  return Object.defineProperty(root.slice(from, to), PLACE, { value: { root, offset: from } });
}

export async function readBlob(blob: Sliceable): Promise<Uint8Array> {
  const { root, offset } = placeOf(blob);
  if (!wholes.has(root)) {
    const buffer = await blob.arrayBuffer();
    if (buffer.byteLength === blob.size) return new Uint8Array(buffer);
  }
  const reading = wholes.get(root) ?? root.arrayBuffer();
  wholes.set(root, reading);
  const whole = await reading;
  if (whole.byteLength === root.size) return new Uint8Array(whole.slice(offset, offset + blob.size));
  throw new Error(`a Blob of ${root.size} bytes gave ${whole.byteLength}`);
}
