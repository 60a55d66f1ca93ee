/** Enough of snarkjs's curves to end a process. Our workers keep none alive, so ending only frees memory. */
import { badOption } from "../errors.ts";
import { snarkjsCurveNamed } from "../files/curve-names.ts";
import { BASE_MODULI, GROUP_ORDERS, SNARKJS_CURVES, SNARKJS_NAMES, type SnarkjsCurve } from "../manifest.ts";
import { call } from "./call.browser.ts";
import { unsupported } from "./unsupported.ts";

export interface StandInCurve {
  name: string;
  q: bigint;
  r: bigint;
  /** The same as `groth16.release()`. */
  terminate(): Promise<void>;
}

const ARITHMETIC = ["F1", "F2", "Fr", "G1", "G2", "Gt", "pairing", "pairingEq"];

export const curves = {
  getCurveFromName: async (name: string, _options?: unknown): Promise<StandInCurve> =>
    curveOf(snarkjsCurveNamed(name)),
  getCurveFromQ: async (q: bigint, _options?: unknown): Promise<StandInCurve> => curveWith(BASE_MODULI, q),
  getCurveFromR: async (r: bigint, _options?: unknown): Promise<StandInCurve> => curveWith(GROUP_ORDERS, r),
};

/**
 * Programs end snarkjs with `globalThis.curve_bn128.terminate()`. ffjavascript would take what it finds there
 * for its own curve. But it sets the global to null as it loads, so one that exists is never ours to set.
 */
export function announceCurves(): void {
  for (const curve of SNARKJS_CURVES) {
    const global = `curve_${SNARKJS_NAMES[curve]}`;
    if (!(global in globalThis)) Reflect.set(globalThis, global, curveOf(curve));
  }
}

function curveWith(primes: Record<SnarkjsCurve, bigint>, prime: unknown): StandInCurve {
  return curveOf(SNARKJS_CURVES.find((curve) => String(primes[curve]) === String(prime)));
}

function curveOf(curve: SnarkjsCurve | undefined): StandInCurve {
  if (!curve) throw badOption(`The curve is none of ${Object.values(SNARKJS_NAMES).join(", ")}.`);
  const terminate = (): Promise<void> => call("release", []) as Promise<void>;
  const object = { name: SNARKJS_NAMES[curve], q: BASE_MODULI[curve], r: GROUP_ORDERS[curve], terminate };
  for (const member of ARITHMETIC) {
    Object.defineProperty(object, member, {
      get() {
        throw unsupported(`a curve's ${member}`);
      },
    });
  }
  return object;
}
