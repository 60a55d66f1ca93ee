/** Files that people bring in place of the one that is wanted. */
// biome-ignore-all lint/suspicious/noControlCharactersInRegex: the signatures are bytes.
import { viewOf } from "../util/bytes.ts";

/** Enough of a file's start to tell what it is. */
export const IDENTIFYING_BYTES = 512;

const CONTAINERS = ["zkey", "ptau", "wtns"] as const;
export type ContainerKind = (typeof CONTAINERS)[number];

const GZIP = /^\x1f\x8b\x08[\0-\x1f]/;

/** Brotli has no signature, so it is named wherever a file is of no known kind. */
export const BROTLI_HINT =
  "If it is compressed with Brotli, unpack it, or serve it with Content-Encoding: br";

/** What a server or a checkout gives in place of a file. Each is matched against the bytes as Latin-1. */
const MISHAPS: [RegExp, string][] = [
  [/^(\xef\xbb\xbf)?\s*<[\s -~]{5}/, "an HTML page, such as the web page for an error; check the URL"],
  [/^version http/, "a Git LFS pointer; run git lfs pull"],
];

const SIGNATURES: [RegExp, string][] = [
  ...MISHAPS,
  [GZIP, "gzipped; unpack it first"],
  [/^PK\x03\x04|^.{257}ustar/s, "a zip or tar archive; unpack it first"],
  [/^(zkey|ptau|wtns)/, "a $1 file, which msm-wasm/files reads"],
  [
    /^zky([b-k])/,
    "one of zk-email's chunks (.zkey$1), which only their fork of snarkjs reads; use the whole zkey",
  ],
  [/^r1cs/, "circom's r1cs file"],
  [/^\0asm/, "a WebAssembly module"],
  [/^\x89MSMTBL/, "a table file, which loadTable reads"],
  [/^\x89MSMKEY/, "a packed key, which createProver reads"],
  [/^(\xef\xbb\xbf)?\s*[[{][\s -~]+$/, "JSON text"],
];

const textOf = (head: Uint8Array): string => String.fromCharCode(...head.subarray(0, IDENTIFYING_BYTES));

export function containerKind(head: Uint8Array): ContainerKind | undefined {
  return CONTAINERS.find((kind) => textOf(head).startsWith(kind));
}

export function isGzip(head: Uint8Array): boolean {
  return GZIP.test(textOf(head));
}

export function mishapOf(head: Uint8Array): string | undefined {
  return MISHAPS.find(([signature]) => signature.test(textOf(head)))?.[1];
}

/** Words to follow "it is", for a file that starts with `head` and has `size` bytes. */
export function whatItIs(head: Uint8Array, size?: number): string | undefined {
  const text = textOf(head);
  for (const [signature, name] of SIGNATURES) {
    const match = signature.exec(text);
    if (match) return name.replace("$1", match[1]);
  }
  return isHalo2Params(head, size) ? "probably halo2's params, which readHalo2Params reads" : undefined;
}

/** A u32 k, then points of a multiple of 32 bytes. A u64 count would go on with zeros. */
export function isHalo2Params(head: Uint8Array, size: number | undefined): boolean {
  if (head.length < 64 || (size !== undefined && size % 32 !== 4)) return false;
  return viewOf(head).getUint32(0, true) <= 32 && viewOf(head).getUint32(4) !== 0;
}
