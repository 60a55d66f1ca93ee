import { askHost, download } from "./host.ts";

/** One of the witness modules in `MSM_VECTORS`, with its input. */
export const circuitOf = async (id: string) => ({
  bytes: await download(`/data/circuit-${id}`),
  input: await (await askHost(`/data/input-${id}`)).json(),
});

export async function digestOf(scalars: ArrayBufferView): Promise<string> {
  return new Uint8Array(await crypto.subtle.digest("SHA-256", scalars as BufferSource)).join();
}
