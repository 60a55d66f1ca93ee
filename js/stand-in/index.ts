/** What apps use of snarkjs, under its names. The work is done in the prover's bundle, which `call` reaches. */
import type { groth16 as ours } from "../groth16/snarkjs.ts";
import { call } from "./call.browser.ts";
import { announceCurves, curves } from "./curves.ts";
import type { Calls } from "./prover.ts";
import { refusing } from "./unsupported.ts";

export type * from "./types.ts";
export { curves };

function forward<Name extends keyof Calls>(name: Name): Calls[Name] {
  return ((...args: unknown[]) => {
    announceCurves();
    return call(name, args);
  }) as Calls[Name];
}

// Each is marked pure, so that a bundler leaves out what an app does not import.

export const groth16: typeof ours = {
  prove: /* @__PURE__ */ forward("prove"),
  fullProve: /* @__PURE__ */ forward("fullProve"),
  verify: /* @__PURE__ */ forward("verify"),
  exportSolidityCallData: /* @__PURE__ */ forward("exportSolidityCallData"),
  release: /* @__PURE__ */ forward("release"),
};

export const wtns = /* @__PURE__ */ refusing("wtns", ["check", "debug"], {
  calculate: /* @__PURE__ */ forward("calculate"),
  exportJson: /* @__PURE__ */ forward("exportJson"),
});

export const zKey = /* @__PURE__ */ refusing(
  "zKey",
  [
    "beacon",
    "bellmanContribute",
    "contribute",
    "exportBellman",
    "exportJson",
    "exportSolidityVerifier",
    "importBellman",
    "newZKey",
    "verifyFromInit",
    "verifyFromR1cs",
  ],
  { exportVerificationKey: /* @__PURE__ */ forward("exportVerificationKey") },
);

export const plonk = /* @__PURE__ */ refusing("plonk", [
  "exportSolidityCallData",
  "fullProve",
  "prove",
  "setup",
  "verify",
]);

export const fflonk = /* @__PURE__ */ refusing("fflonk", [
  "exportSolidityCallData",
  "exportSolidityVerifier",
  "fullProve",
  "prove",
  "setup",
  "verify",
]);

export const powersOfTau = /* @__PURE__ */ refusing("powersOfTau", [
  "beacon",
  "challengeContribute",
  "contribute",
  "convert",
  "exportChallenge",
  "exportJson",
  "importResponse",
  "newAccumulator",
  "preparePhase2",
  "truncate",
  "verify",
]);

export const r1cs = /* @__PURE__ */ refusing("r1cs", ["exportJson", "info", "print"]);

/** What `import snarkjs from "snarkjs"` gives once it has been compiled to CommonJS. */
export default { curves, fflonk, groth16, plonk, powersOfTau, r1cs, wtns, zKey };
