// The peers, each on one thread. Packages are imported on first use, as some take gigabytes when they load.
import type { ByteFormat, Curve } from "msm-wasm";
import { loadArkworks } from "../peers/arkworks/loader.ts";
import { askHost, compiled, type NativeProgram } from "./host.ts";
import type { Implementation } from "./implementation.ts";
import { memoize } from "./memoize.ts";
import { type Instance, SCALAR_BYTES } from "./problems.ts";
import { checkAnswer, type Trial, timed } from "./race.ts";

function trialOf(msm: (scalars: Uint8Array) => Uint8Array | Promise<Uint8Array>, instance: Instance): Trial {
  return () =>
    timed(
      () => msm(instance.scalars),
      (sum) => checkAnswer(sum, instance.expected),
    );
}

export const arkworksWasm: Implementation = {
  name: "arkworks-wasm",
  format: "arkworks",
  async load({ curve, group }, instance) {
    return trialOf(
      await loadArkworks(await compiled("arkworks-wasm"), curve, group, instance.points),
      instance,
    );
  },
};

export const montgomery: Implementation = {
  name: "montgomery",
  format: "arkworks",
  async load(_, instance) {
    const { loadMontgomery } = await import("../peers/montgomery.ts");
    return trialOf(loadMontgomery(instance.points), instance);
  },
};

const ffjavascriptCurve = memoize(async (curve: Curve) => {
  const { buildBn128, buildBls12381 } = await import("ffjavascript");
  const singleThread = true;
  return (curve === "bn254" ? buildBn128 : buildBls12381)(singleThread);
});

export const ffjavascript: Implementation = {
  name: "ffjavascript",
  format: "snarkjs",
  async load({ curve, group }, instance) {
    const points = (await ffjavascriptCurve(curve))[group === "g1" ? "G1" : "G2"];
    const msm = async (scalars: Uint8Array) =>
      points.toAffine(await points.multiExpAffine(instance.points, scalars));
    return trialOf(msm, instance);
  },
};

/** The process times itself, so the way there and back is not counted against it. */
function nativePeer(
  name: string,
  program: NativeProgram,
  format: ByteFormat,
  encodeScalars = (scalars: Uint8Array) => scalars,
): Implementation {
  return {
    name,
    format,
    native: true,
    async load({ curve, group }, { points, scalars, expected }) {
      await askHost(`/native/${program}/load?group=${curve}/${group}`, points);
      const encoded = encodeScalars(scalars);
      return async () => {
        const [ms, sum] = (await (await askHost(`/native/${program}/msm`, encoded)).text()).split(" ");
        checkAnswer(sum, expected);
        return Number(ms);
      };
    },
  };
}

const bigEndian = (scalars: Uint8Array): Uint8Array => scalars.map((_, i) => scalars[i ^ (SCALAR_BYTES - 1)]);

export const arkworksNative = nativePeer("native arkworks", "arkworks-native", "arkworks");
export const gnarkNative = nativePeer("native gnark-crypto", "gnark", "gnark", bigEndian);
