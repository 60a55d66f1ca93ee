/** A circuit's files as an app would serve them. They take long to make, so they stay in the scratch folder. */
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { packKey } from "msm-wasm/groth16";
import { makeKey } from "../../tooling/keys.ts";
import type { Served, ServedFile } from "../scenario/statements.ts";
import { readData, scratchFolder } from "./data.ts";

type Make = () => Promise<Uint8Array> | Uint8Array;

const digestOf = (bytes: Uint8Array | string) => createHash("sha256").update(bytes);

async function kept(name: string, make: Make): Promise<ServedFile & { content: Uint8Array }> {
  const path = join(await scratchFolder(), name);
  if (!existsSync(path))
    await writeFile(`${path}.part`, await make()).then(() => rename(`${path}.part`, path));
  const content = await readFile(path);
  return { name, bytes: content.length, integrity: `sha256-${digestOf(content).digest("base64")}`, content };
}

/** `files` are the data files by name. A circuit that has no zkey among them gets one from its r1cs. */
export async function servedFiles(id: string, files: Record<string, string>): Promise<Served> {
  const [given, r1cs, module] = ["zkey", "r1cs", "circuit"].map((kind) => files[`${kind}-${id}`]);
  const source = await readData(given ?? r1cs);
  const stem = digestOf(source).digest("hex").slice(0, 16);
  const circuit = module ? await readData(module) : undefined;
  const { content, ...zkey } = await kept(`${stem}.zkey`, () => (given ? source : makeKey(source)));
  const others = {
    gzipped: await kept(`${stem}.zkey.gz`, () => gzipSync(content)),
    packed: await kept(`${stem}.pack`, async () => buffer(await packKey(content, { circuit }))),
    ...(circuit && { circuit: await kept(`${stem}.wasm.gz`, () => gzipSync(circuit)) }),
  };
  const facts = Object.entries(others).map(([kind, { content: _, ...file }]) => [kind, file]);
  return { zkey, ...Object.fromEntries(facts) };
}
