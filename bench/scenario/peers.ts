// The peers, each on one thread. Packages are imported on first use, as some take gigabytes when they load.
import type { ByteFormat, Curve } from "msm-wasm";
import { loadArkworks } from "../peers/arkworks/loader.ts";
import { compiled, type NativeProgram, startNative } from "./host.ts";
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

export const ffjavascriptCurve = memoize(async (curve: Curve) => {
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

export const mclWasm: Implementation = {
  name: "mcl-wasm",
  format: "gnark",
  async load({ curve }, instance) {
    const { loadMcl } = await import("../peers/mcl.ts");
    return trialOf(await loadMcl(curve, instance.points), instance);
  },
};

function nativePeer(
  name: string,
  [program, ...args]: [NativeProgram, ...string[]],
  format: ByteFormat,
  encodeScalars = (scalars: Uint8Array) => scalars,
): Implementation {
  return {
    name: `native ${name}`,
    format,
    native: true,
    async load({ curve, group }, { points, scalars, expected }) {
      const msm = await startNative(program, [...args, `${curve}/${group}`], points);
      const encoded = encodeScalars(scalars);
      return async () => {
        const { ms, answer } = await msm(encoded);
        checkAnswer(answer, expected);
        return ms;
      };
    },
  };
}

const bigEndian = (scalars: Uint8Array): Uint8Array => scalars.map((_, i) => scalars[i ^ (SCALAR_BYTES - 1)]);

export const arkworksNative = nativePeer("arkworks", ["native-peers", "arkworks"], "arkworks");
export const blstNative = nativePeer("blst", ["native-peers", "blst"], "zcash");
export const gnarkNative = nativePeer("gnark-crypto", ["gnark"], "gnark", bigEndian);
