import { MsmError } from "../errors.ts";
import { adopt } from "../source/kinds.ts";
import { readWhole } from "../source/trusted.ts";
import type { CallOptions, DownloadOptions, FileSource } from "../types.ts";
import { withController } from "../util/abort.ts";
import { asBytes, type Bytes } from "../util/bytes.ts";
import { compile } from "./module.ts";

/**
 * Resolves to the bytes of a witness module with our arithmetic in it, which any runner can run. A module that we
 * do not recognise comes back as it is.
 */
export async function optimizeCircuit(
  circuit: FileSource,
  options?: Pick<CallOptions, "signal"> & DownloadOptions,
): Promise<Bytes> {
  const source = adopt(circuit);
  const { signal: given, stallMs, retries } = options ?? {};
  const copy = asBytes(source)?.slice();
  return withController([given], async ({ signal }) => {
    const module = copy ?? (await readWhole(source, { name: "The circuit", signal, stallMs, retries }));
    const { bytes, failure } = await compile(module, true, signal);
    if (failure) throw new MsmError("OUT_OF_MEMORY", `The circuit could not be rewritten (${failure}).`);
    return bytes;
  });
}
