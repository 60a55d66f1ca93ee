import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { scalarBytes } from "../../js/input/bigint.ts";
import { GROUP_ORDERS } from "../../js/manifest.ts";
import { circuit } from "../circuits/index.ts";
import { expectRefusal } from "../engine/support.ts";
import { dissect, SECTIONS, startProver } from "./support.ts";

const chain = circuit("chain");
const inline = { mode: "inline" };

test("a witness that does not fit the key is refused with the cause, and the prover goes on", async () => {
  const { zkey, wtns, witness, publicSignals } = chain;
  const prover = await startProver(zkey);
  const longer = circuit("chain-O1");
  const bothLengths = new RegExp(`${longer.witness.length} values.* ${witness.length}\\b`);
  await expectRefusal(prover.prove(longer.wtns), "BAD_FILE", bothLengths);
  await expectRefusal(prover.prove(longer.witness), "BAD_FILE", bothLengths);
  await expectRefusal(prover.prove(circuit("chain", "bls12-381").wtns), "BAD_FILE", /BLS12-381.*BN254/);
  await expectRefusal(prover.prove(zkey), "BAD_FILE", /zkey/);
  await expectRefusal(prover.prove(readFileSync(zkey).subarray(0, 32 * witness.length)), "BAD_FILE", /zkey/);
  await expectRefusal(prover.prove(Buffer.from("<!doctype html>")), "BAD_FILE", /web page/);
  await expectRefusal(prover.prove(witness.with(0, 2n)), "BAD_WITNESS", /constant 1/);
  for (const index of [1, witness.length - 1]) {
    await expectRefusal(
      prover.prove(witness.with(index, witness[index] ^ 1n)),
      "BAD_WITNESS",
      /does not verify/,
    );
  }
  const r = GROUP_ORDERS.bn254;
  const endingIn = (value) => Buffer.concat([readFileSync(wtns).subarray(0, -32), scalarBytes(value)]);
  for (const given of [endingIn(2n ** 256n - 1n), endingIn(r), witness.with(-1, r)]) {
    expect((await expectRefusal(prover.prove(given), "SCALAR_OUT_OF_RANGE")).index).toBe(witness.length - 1);
  }
  await expectRefusal(prover.fullProve(chain.input), "BAD_OPTION", /Pass circuit/);
  expect((await prover.prove(wtns)).publicSignals).toEqual(publicSignals);
});

test("a circuit that does not fit the key is refused", async () => {
  const open = (other) => startProver(chain.zkey, { circuit: other.wasm, ...inline });
  await expectRefusal(
    open(circuit("chain-O1")),
    "BAD_FILE",
    /circuit's witness has \d+ values, but the key is for \d+/,
  );
  await expectRefusal(open(circuit("chain", "bls12-381")), "BAD_FILE", /BLS12-381.*BN254/);
});

test("no option fixes the blinding, and one object serves the prover and its calls", async () => {
  const options = { validate: "curve", reduce: true, ...inline };
  const prover = await startProver(chain.zkey, options);
  await prover.prove(chain.witness.with(0, 1n + GROUP_ORDERS.bn254), options);
  for (const refused of [{ seed: 1 }, { validate: "subgroup" }, { output: "bigint" }, { check: 0 }]) {
    await expectRefusal(prover.prove(chain.wtns, refused), "BAD_OPTION");
  }
  const random = vi.spyOn(crypto, "getRandomValues").mockImplementation(() => {
    throw new TypeError("There is none");
  });
  onTestFinished(() => random.mockRestore());
  await expectRefusal(prover.prove(chain.wtns, { check: false }), "UNSUPPORTED", /getRandomValues/);
});

describe("a damaged key", () => {
  /** Where each point of the header starts that a proof needs. */
  const HEADER = { alpha1: 84, beta2: 212, gamma2: 340, delta2: 532 };
  const lastFinite = (section, size) => Math.floor(section.findLastIndex((byte) => byte !== 0) / size);

  test.each(["a", "b2", "c", "h"])(
    "with a point of %s off the curve is refused, or gives no proof",
    async (name) => {
      const key = dissect(chain.zkey);
      const size = name === "b2" ? 128 : 64;
      const index = lastFinite(key[name], size);
      key[name][index * size] ^= 1;
      const mode = name === "b2" ? "sharded" : "inline";
      const error = await expectRefusal(
        startProver(key.bytes, { mode }),
        "NOT_ON_CURVE",
        new RegExp(`Point ${index} .* ${name} `),
      );
      expect(error.index).toBe(index);
      const trusting = await startProver(key.bytes, { validate: "none", ...inline });
      await expectRefusal(trusting.prove(chain.wtns), "BAD_WITNESS");
    },
  );

  test.each(Object.entries(HEADER))(
    "with %s off the curve is refused whatever validate says",
    async (name, at) => {
      const { bytes, header } = dissect(chain.zkey);
      header[at] ^= 1;
      await expectRefusal(
        startProver(bytes, { validate: "none", ...inline }),
        "NOT_ON_CURVE",
        new RegExp(`${name} is`),
      );
    },
  );

  test("that would leave a point of the proof unblinded is refused, also without the check", async () => {
    const withoutDelta = dissect(chain.zkey);
    withoutDelta.header.fill(0, HEADER.delta2);
    await expectRefusal(startProver(withoutDelta.bytes, inline), "BAD_FILE", /delta2 is the identity/);
    const withoutA = dissect(chain.zkey);
    withoutA.header.fill(0, HEADER.alpha1, HEADER.alpha1 + 64);
    withoutA.a.fill(0);
    const prover = await startProver(withoutA.bytes, inline);
    await expectRefusal(prover.prove(chain.wtns, { check: false }), "BAD_WITNESS", /cannot be blinded/);
  });

  test.each([
    [0, /matrix/],
    [4, /constraint/],
    [8, /signal/],
    [40, /order/],
  ])("with byte %i of a coefficient out of range is refused", async (at, cause) => {
    const { bytes, coefficients } = dissect(chain.zkey);
    coefficients.writeInt32LE(-1, 4 + 7 * 44 + at);
    expect((await expectRefusal(startProver(bytes, inline), "BAD_FILE", cause)).index).toBe(7);
  });

  test("that is cut at any section, or fails its integrity in any, is refused", async () => {
    const integrity = `sha256-${createHash("sha256").update(readFileSync(chain.zkey)).digest("base64")}`;
    for (const name of Object.keys(SECTIONS)) {
      const key = dissect(chain.zkey);
      await expectRefusal(startProver(key.bytes.subarray(0, key[name].byteOffset - 12), inline), "BAD_FILE");
      key[name][key[name].length - 1] ^= 1;
      await expectRefusal(startProver(key.bytes, { integrity, ...inline }), "BAD_FILE", /integrity/);
    }
    await startProver(chain.zkey, { integrity, ...inline });
  });
});
