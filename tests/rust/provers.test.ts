// Crates outside the workspace, built for wasm on stable Rust with no flags. Their dependencies take minutes.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { groth16, zKey } from "snarkjs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { run } from "../../scripts/lib/process.mjs";
import { ensureClang } from "../../scripts/setup/clang.mjs";
import { exportsOf } from "../../tooling/rust-provers.ts";
import { circuit } from "../circuits/index.ts";
import { full, root } from "../support/environment.ts";

const WASM = "wasm32-unknown-unknown";
const TARGET = join(root, "target", "provers");
const PATIENCE_MS = 900_000;

const cargo = async (folder, ...args) =>
  run(["cargo", ...args, "--target", WASM], {
    cwd: join(root, folder),
    env: { ...process.env, ...(await ensureClang()), CARGO_TARGET_DIR: TARGET },
  });

/** Calls an export with `text`, and resolves to the text that it leaves. A panic rejects with its message. */
async function call(crate, name, text = "") {
  const file = readFileSync(join(TARGET, WASM, "debug", `${crate}.wasm`));
  const wasm = await exportsOf(await WebAssembly.compile(file));
  const textOf = (length) => {
    const address = wasm.resize_text(length);
    return Buffer.from(wasm.memory.buffer, address, length);
  };
  wasm.keep_panics();
  textOf(text.length).write(text);
  try {
    wasm[name]();
  } catch (cause) {
    throw new Error(textOf(wasm.text_length()).toString(), { cause });
  }
  return textOf(wasm.text_length()).toString();
}

/** A key and a witness in the order in which src/zkey.rs reads them. */
function numbersOf(key, witness) {
  const list = (items) => [items.length, items];
  // The key ends with a row for each public variable, which arkworks' matrices leave to the prover.
  const length = Math.max(...key.ccoefs.map(({ constraint }) => constraint)) - key.nPublic;
  const matrix = (index) =>
    Array.from({ length }, (_, row) => {
      const terms = key.ccoefs.filter(({ matrix, constraint }) => matrix === index && constraint === row);
      return list(terms.map(({ value, signal }) => [value, signal]));
    });
  return [
    [
      key.vk_alpha_1,
      key.vk_beta_2,
      key.vk_gamma_2,
      key.vk_delta_2,
      list(key.IC),
      key.vk_beta_1,
      key.vk_delta_1,
    ],
    [key.A, key.B1, key.B2, key.hExps, key.C.slice(key.nPublic + 1), matrix(0), matrix(1), witness].map(list),
  ].flat(Number.POSITIVE_INFINITY);
}

afterAll(() => Promise.all([globalThis.curve_bn128?.terminate(), globalThis.curve_bls12381?.terminate()]));

describe.runIf(full)("with the features of all adapters together", { timeout: PATIENCE_MS }, () => {
  beforeAll(() => cargo("tests/rust", "build"), PATIENCE_MS);

  test.each([
    "pasta_curves",
    "halo2curves",
    "zkcrypto",
    "midnight",
    "other_curves_are_refused",
    "a_point_off_the_curve_is_refused",
  ])("on ff and group: %s", (name) => expect(call("ff_adapters", name)).resolves.toBe(""));

  describe.each(["ark04", "ark05", "ark06"])("%s", (crate) => {
    test.each([
      "sums_are_arkworks_own",
      "a_curve_is_known_by_its_fields_and_equation",
      "transforms_are_ark_polys",
      "proofs_are_upstreams_with_its_reduction",
      "proofs_are_upstreams_with_circoms_reduction",
    ])("%s", (name) => expect(call(crate, name)).resolves.toBe(""));

    test.each(["bn254", "bls12-381"])("snarkjs verifies a proof from its own key on %s", async (curve) => {
      const { zkey, witness, verificationKey, publicSignals } = circuit("chain", curve);
      const numbers = numbersOf(await zKey.exportJson(zkey), witness).join(" ");
      const out = (await call(crate, `prove_${curve.replace("-", "_")}`, numbers)).split(" ");
      const proof = {
        pi_a: [out[0], out[1], "1"],
        pi_b: [out.slice(2, 4), out.slice(4, 6), ["1", "0"]],
        pi_c: [out[6], out[7], "1"],
      };
      expect(await groth16.verify(verificationKey, publicSignals, proof)).toBe(true);
    });
  });
});

describe.runIf(full)("alone", { timeout: PATIENCE_MS }, () => {
  const arkworks = ["04", "05", "06"].flatMap((version) => [`arkworks-${version}`, `groth16-${version}`]);
  test.each([...arkworks, "pasta-curves", "halo2curves", "zkcrypto", "midnight"])(
    "the feature %s compiles without a warning",
    async (feature) => {
      expect(await cargo(".", "check", "--package", "msm-core", "--features", feature)).not.toMatch(
        /warning/,
      );
    },
  );

  test("the snarkVM example commits as snarkVM does", async () => {
    expect(await cargo("examples/snarkvm", "test", "--lib")).toContain("1 passed");
  });
});
