import type { Bases } from "msm-wasm";

export async function tableFile(bases: Bases): Promise<Uint8Array> {
  return new Uint8Array(await new Response(bases.exportTable()).arrayBuffer());
}
