import { pathOnDisk } from "../scenario/host.ts";
import { firstAndWarm, timed } from "../scenario/race.ts";
import { semaphore } from "../scenario/statements.ts";

export interface SdkCalls {
  prove(): Promise<unknown>;
  verify(proof: unknown): Promise<boolean>;
}

/** Times an unchanged SDK in Node, with its own snarkjs or with this package in that place. */
export default async function sdkCalls({
  sdk,
  library,
}: {
  sdk: "semaphore" | "circomkit";
  library: "ours" | "stock";
}) {
  // Named at run time, because the probes are bundled for browsers too.
  const { load } = await import(new URL("../peers/sdks/load.mjs", import.meta.url).href);
  const files = { wasm: await pathOnDisk("circuit-semaphore"), zkey: await pathOnDisk("zkey-semaphore") };
  const { prove, verify }: SdkCalls = await load(sdk, library === "ours", files, (await semaphore()).input);
  const check = (isValid: boolean): void => {
    if (!isValid) throw new Error("The SDK rejects its own proof");
  };
  let last: unknown;
  const proofs = await firstAndWarm(() =>
    timed(prove, async (proof) => {
      last = proof;
      check(await verify(proof));
    }),
  );
  const verifications = await firstAndWarm(() => timed(() => verify(last), check));
  return { firstProof: proofs.first, proof: proofs.warm, verification: verifications.warm };
}
