import { MsmError } from "../errors.ts";

export type Bytes = Uint8Array<ArrayBuffer>;

export const KIB = 1024;
export const MIB = 1024 * KIB;
export const GIB = 1024 * MIB;

/** The built-in class of a value. Unlike `instanceof`, it also knows those of other realms. */
export function classOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}

/** A plain view of a `Uint8Array` or `ArrayBuffer`, and `undefined` for anything else. */
export function asBytes(value: unknown): Uint8Array | undefined {
  const kind = classOf(value);
  if (!["Uint8Array", "ArrayBuffer", "SharedArrayBuffer"].includes(kind)) return undefined;
  const { buffer = value as ArrayBuffer, byteOffset = 0, byteLength } = value as Partial<Uint8Array>;
  try {
    return new Uint8Array(buffer, byteOffset, byteLength);
  } catch {
    throw new MsmError(
      "BAD_OPTION",
      "A buffer is detached: it was transferred, or its wasm memory has grown.",
    );
  }
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

export function concat(parts: readonly Uint8Array[]): Bytes {
  const whole = new Uint8Array(sum(parts.map((part) => part.length)));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

export function areEqual(a: Uint8Array, b: Uint8Array): boolean {
  if (a.length !== b.length) return false;
  const [first, second, words] = [viewOf(a), viewOf(b), a.length & ~3];
  for (let at = 0; at < words; at += 4)
    if (first.getInt32(at, true) !== second.getInt32(at, true)) return false;
  return a.subarray(words).every((byte, i) => byte === b[words + i]);
}

/** Zeroes bytes, unless they have moved to another thread. */
export function wipe(bytes: Uint8Array): void {
  if (bytes.length > 0) bytes.fill(0);
}

/** Frees a buffer that is ours alone. The collector lets tens of megabytes pile up first. */
export function release(buffer: ArrayBufferLike): void {
  if (buffer.byteLength > 0) (buffer as ArrayBuffer).transfer?.(0);
}

export function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}

export function describeSize(bytes: number): string {
  return bytes < MIB ? `${bytes} bytes` : `${bytes} bytes (${(bytes / MIB).toFixed(1)} MiB)`;
}
