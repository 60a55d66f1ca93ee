import type { Mode } from "msm-wasm";
import { askHost, download } from "../scenario/host.ts";
import { groth16Of, type Package } from "../scenario/packages.ts";
import { type Proved, type Served, urlOf } from "../scenario/statements.ts";

export interface Visit {
  build: Package;
  id: string;
  files: Served;
  mode: Mode;
  mbit: number;
}

/** From a pinned key's URL to a verified proof: ours from the packed key, and the packed build's from the gzipped zkey. */
export default async function firstVisit({
  build,
  id,
  files,
  mode,
  mbit,
}: Visit): Promise<{ ms: number; proved: Proved }> {
  const { groth16 } = await groth16Of(build);
  const key = build === "ours" ? files.packed : files.gzipped;
  const options = { mode, integrity: key.integrity };
  const given = files.circuit
    ? await (await askHost(`/data/input-${id}`)).json()
    : await download(`/data/wtns-${id}`);
  const circuit = build === "ours" ? undefined : files.circuit && urlOf(files.circuit, mbit);
  const start = performance.now();
  const proved = await (files.circuit
    ? groth16.fullProve(given, circuit, urlOf(key, mbit), undefined, undefined, options)
    : groth16.prove(urlOf(key, mbit), given, undefined, options));
  return { ms: performance.now() - start, proved };
}
