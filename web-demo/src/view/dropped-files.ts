/** Finds the files of a proof among whatever was dropped, such as a circuit's whole build folder. */

import type { Role } from "../benchmark/proof-files.ts";
import { keysOf } from "../catalog.ts";

export type OwnFiles = Partial<Record<Role, File>>;

const NAMES: Record<Role, RegExp> = {
  key: /\.(zkey|pack)(\.gz)?$/i,
  witness: /\.wtns$/i,
  circuit: /\.wasm$/i,
  input: /\.json$/i,
};

/** circom puts the witness module one folder below its output. */
const MOST_DEPTH = 3;
/** Enough of a JSON file to tell what it is. */
const HEAD_BYTES = 512;
/** Public signals are an array. A verification key, a proof and a package each have one of these members early on. */
const NO_INPUT = /^\s*\[|"(protocol|vk_alpha_1|pi_a|dependencies|lockfileVersion|scripts)"\s*:/;

async function filesUnder(entry: FileSystemEntry, depth = 0): Promise<File[]> {
  if (entry.isFile)
    return [await new Promise<File>((...ends) => (entry as FileSystemFileEntry).file(...ends))];
  if (depth === MOST_DEPTH || /^(\.|node_modules$)/.test(entry.name)) return [];
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: File[] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
    if (batch.length === 0) return files;
    for (const child of batch) files.push(...(await filesUnder(child, depth + 1)));
  }
}

/** It must be called within the event, after which the browser empties `items`. */
export async function filesOf({ items }: DataTransfer): Promise<File[]> {
  const dropped = [...items].map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? filesUnder(entry) : (item.getAsFile() ?? []);
  });
  return (await Promise.all(dropped)).flat();
}

async function candidatesFor(role: Role, files: File[]): Promise<File[]> {
  const named = files.filter(({ name }) => NAMES[role].test(name) && !name.startsWith("._"));
  if (role !== "input" || files.length === 1) return named;
  const heads = await Promise.all(named.map((file) => file.slice(0, HEAD_BYTES).text()));
  return named.filter((_, i) => !NO_INPUT.test(heads[i]));
}

/** Where several files could play one role, none is taken, and the visitor is asked. */
export async function sortOut(
  files: File[],
): Promise<{ found: OwnFiles; doubts: Partial<Record<Role, File[]>> }> {
  const found: OwnFiles = {};
  const doubts: Partial<Record<Role, File[]>> = {};
  for (const role of keysOf(NAMES)) {
    const candidates = await candidatesFor(role, files);
    if (candidates.length === 1) found[role] = candidates[0];
    if (candidates.length > 1) doubts[role] = candidates;
  }
  // A lone file of no known kind is taken for the key, and the library then says what is wrong with it.
  if (files.length === 1 && keysOf(found).length === 0) found.key = files[0];
  return { found, doubts };
}
