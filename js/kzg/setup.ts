/** A setup in the form that the module loads, which crates/msm-kzg/src/setup.rs describes. */
import { badFile } from "../errors.ts";
import type { KzgSetup } from "../files/kzg.ts";
import { hexToBytes } from "../files/text.ts";
import { areEqual, type Bytes, concat } from "../util/bytes.ts";
import { isRefusal } from "../wasm/surface.ts";
import { explain } from "./errors.ts";
import type { Call } from "./functions.ts";

/** Ethereum's setup ships as this custom section of a module without code, so that it goes wherever wasm goes. */
export const SECTION = "kzg-setup";

/** Of Ethereum's three lists of points, one after another as `prepare` passes them, and of what it makes of them. */
const CEREMONY_SHA256 = "573ca86202393456f6523f9645b7bc5ec28f2f99647bc05849d0b63dd69bcb22";
const PREPARED_SHA256 = "47d01a832aaa0424d9db3efebfdc62cb869407b72ec06106681c37ab32731ab8";

const hasHash = (call: Call, bytes: Uint8Array, digest: string): boolean =>
  areEqual(call("sha256", [bytes]), hexToBytes(digest));

export const isEthereumsPrepared = (call: Call, prepared: Uint8Array): boolean =>
  hasHash(call, prepared, PREPARED_SHA256);

export function isEthereums(call: Call, { points }: KzgSetup): boolean {
  return hasHash(call, concat([points.g1Lagrange, points.g1Monomial, points.g2Monomial]), CEREMONY_SHA256);
}

export function checkCounts({ points }: KzgSetup): void {
  const [g1, g2] = [points.g1Lagrange.length / 48, points.g2Monomial.length / 96];
  if (g1 === 4096 && g2 === 65) return;
  throw badFile(`The KZG setup has ${g1} points in G1 and ${g2} in G2, but blobs need 4096 and 65`);
}

/** Checks that the points are the powers of one secret, and computes what cell proofs need. It takes seconds. */
export async function prepare(
  call: (...call: Parameters<Call>) => Bytes | Promise<Bytes>,
  { points }: KzgSetup,
): Promise<Bytes> {
  try {
    return await call("prepare_setup", [points.g1Lagrange, points.g1Monomial, points.g2Monomial]);
  } catch (thrown) {
    if (!isRefusal(thrown)) throw thrown;
    throw explain(thrown, (list: string, index) =>
      list === "setup" ? { name: "The KZG setup" } : { name: `The KZG setup's ${list}[${index}]`, index },
    );
  }
}
