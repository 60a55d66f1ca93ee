import { loadKzg } from "msm-wasm/kzg";
import { download } from "../scenario/host.ts";
import { checkAnswer } from "../scenario/race.ts";

/** Loads with default options, and commits to the blob that it is given. */
export default async function firstCommitment(expected: string) {
  const blob = await download("/given");
  const start = performance.now();
  await using kzg = await loadKzg();
  const load = performance.now() - start;
  const commitment = kzg.blobToKzgCommitment(blob);
  const total = performance.now() - start;
  checkAnswer(commitment, expected);
  return { load, total };
}
