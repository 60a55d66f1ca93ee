/** Published SDKs that prove with snarkjs, each as `prove` and `verify`. */
import { cpSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { createRequire, registerHooks } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { root } from "../../../scripts/lib/paths.mjs";
import { ensurePackages } from "../../../scripts/setup/packages.mjs";

/** @typedef {{ wasm: string, zkey: string }} Files */

/** They are installed only for the benchmark, so their types are unknown here. */
const installed = createRequire(import.meta.url);

const SDKS = {
  /** @param {Files} files */
  async semaphore(files) {
    const { Group, Identity, generateProof, verifyProof } = installed("@semaphore-protocol/core");
    const identity = new Identity();
    const group = new Group([1n, 2n, identity.commitment]);
    return { prove: () => generateProof(identity, group, 7, 9, 10, files), verify: verifyProof };
  },

  /**
   * @param {Files} files
   * @param {object} input
   */
  async circomkit({ wasm, zkey }, input) {
    const dirBuild = mkdtempSync(join(tmpdir(), "msm-wasm-circomkit-"));
    process.on("exit", () => rmSync(dirBuild, { recursive: true }));
    const kit = new (installed("circomkit").Circomkit)({ dirBuild, verbose: false });
    cpSync(wasm, kit.path.ofCircuit("semaphore", "wasm"));
    cpSync(zkey, kit.path.ofCircuit("semaphore", "pkey"));
    // Exporting the key would warm a library up, so it waits until the first proof is made.
    async function verify() {
      if (!existsSync(kit.path.ofCircuit("semaphore", "vkey"))) await kit.vkey("semaphore");
      return kit.verify("semaphore", "one");
    }
    return { prove: () => kit.prove("semaphore", "one", input), verify };
  },
};

/**
 * @param {keyof typeof SDKS} name
 * @param {boolean} standsIn Whether this checkout's build takes snarkjs's place, as under an override.
 * @param {Files} files
 * @param {object} input
 */
export async function load(name, standsIn, files, input) {
  await ensurePackages(process.env, import.meta.dirname);
  const ours = join(root, "dist", "node", "index.cjs");
  if (standsIn)
    registerHooks({ resolve: (asked, context, next) => next(asked === "snarkjs" ? ours : asked, context) });
  return SDKS[name](files, input);
}
