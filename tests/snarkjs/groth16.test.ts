import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { promisify } from "node:util";
import * as fc from "fast-check";
import { groth16 } from "msm-wasm/groth16";
import * as snarkjs from "snarkjs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { parseProof, parsePublicSignals, parseVerificationKey } from "../../js/groth16/json.ts";
import { circuit, valuesOf } from "../circuits/index.ts";
import { watchWorkers } from "../engine/support.ts";
import { pointOffSubgroup } from "../formats/bad-points.ts";
import { groupNamed } from "../msm/oracle/groups.ts";
import { full, root, vectorPath, vectors } from "../support/environment.ts";
import { terminateSnarkjs } from "./circuit.ts";

afterAll(() => Promise.all([terminateSnarkjs(), groth16.release()]));

const plus = (text, more) => String(BigInt(text) + more);
const refusal = (code, cause) => ({ code, message: expect.stringMatching(cause) });

describe.each(["bn254", "bls12-381"])("a proof by snarkjs on %s", (curve) => {
  const { zkey, wtns, verificationKey: key } = circuit("product", curve);
  const { p, order } = groupNamed(`${curve}/g1`);
  const { x, y } = pointOffSubgroup(groupNamed(`${curve}/g2`));
  const outsider = [x, y, [1, 0]].map((pair) => pair.map(String));
  let proof;
  let signals;
  beforeAll(async () => {
    ({ proof, publicSignals: signals } = await snarkjs.groth16.prove(zkey, wtns));
  });
  const changed = (parts) => [signals, { ...proof, ...parts }];

  test("verifies, without a worker", async () => {
    const workers = watchWorkers();
    expect(await groth16.verify(key, signals, proof, console)).toBe(true);
    expect(workers.started).toEqual([]);
  });

  test("verifies as other tools write it, whatever vk_alphabeta_12 holds", async () => {
    const bare = { pi_a: proof.pi_a.slice(0, 2).map(BigInt), pi_b: proof.pi_b, pi_c: proof.pi_c };
    const spelt = [Number(signals[0]), `0x${BigInt(signals[1]).toString(16)}`];
    expect(await groth16.verify({ ...key, vk_alphabeta_12: "?" }, spelt, bare)).toBe(true);
  });

  test.each([
    ["another signal", () => [signals.with(1, "4"), proof]],
    ["a signal plus r", () => [signals.with(0, plus(signals[0], order)), proof]],
    ["A and C swapped", () => changed({ pi_a: proof.pi_c, pi_c: proof.pi_a })],
    ["A off the curve", () => changed({ pi_a: proof.pi_a.with(1, plus(proof.pi_a[1], 1n)) })],
    [
      "B in Ethereum's order",
      () => changed({ pi_b: proof.pi_b.map((pair, i) => (i < 2 ? pair.toReversed() : pair)) }),
    ],
    ["B outside its group", () => changed({ pi_b: outsider })],
    ["C at infinity", () => changed({ pi_c: ["0", "1", "0"] })],
  ])("is rejected, as by snarkjs, with %s", async (_, make) => {
    expect(await snarkjs.groth16.verify(key, ...make())).toBe(false);
    expect(await groth16.verify(key, ...make())).toBe(false);
  });

  test.each([
    ["a signal minus r", () => [signals.with(0, BigInt(signals[0]) - order), proof]],
    ["a fraction", () => [signals.with(0, 33.5), proof]],
    ["a number that has lost digits", () => [signals.with(0, 2 ** 53), proof]],
    ["a signal too few", () => [signals.slice(0, 1), proof]],
    ["a zero too many", () => [[...signals, "0"], proof]],
    ["a coordinate plus p", () => changed({ pi_a: proof.pi_a.with(0, plus(proof.pi_a[0], p)) })],
    [
      "A in Jacobian coordinates",
      () => changed({ pi_a: [(4n * BigInt(proof.pi_a[0])) % p, (8n * BigInt(proof.pi_a[1])) % p, 2n] }),
    ],
    ["another curve's name", () => changed({ curve: curve === "bn254" ? "bls12381" : "bn128" })],
    ["another protocol's name", () => changed({ protocol: "plonk" })],
    ["no proof", () => [signals, null]],
  ])("is rejected with %s", async (_, make) => {
    expect(await groth16.verify(key, ...make())).toBe(false);
  });

  test.each([
    [{ IC: undefined }, /IC is missing/],
    [{ IC: [], nPublic: undefined }, /IC is empty/],
    ...["0 1 2", "0 2 0", "1 1 0"].map((point) => [{ IC: key.IC.with(1, point.split(" ")) }, /not affine/]),
    [{ nPublic: 5 }, /nPublic/],
    [{ curve: "pallas" }, /curve/],
    [{ protocol: "plonk" }, /protocol/],
    [{ vk_alpha_1: ["0", "1", "0"] }, /vk_alpha_1 is the point at infinity/],
    [{ vk_alpha_1: ["1", "1", "1"] }, /key/],
    [{ vk_delta_2: outsider }, /key/],
    [{ IC: key.IC.with(1, ["1", "1", "1"]) }, /IC\[1\]/],
  ])("meets a malformed key with BAD_FILE (%#)", async (parts, cause) => {
    const verifying = groth16.verify({ ...key, ...parts }, signals, proof);
    await expect(verifying).rejects.toMatchObject(refusal("BAD_FILE", cause));
  });

  test("has snarkjs's call data", async () => {
    for (const list of [signals, []]) {
      const expected = await snarkjs.groth16.exportSolidityCallData(proof, list);
      expect(await groth16.exportSolidityCallData(proof, list)).toBe(expected);
    }
    const exporting = groth16.exportSolidityCallData(proof, ['"]); drop']);
    await expect(exporting).rejects.toMatchObject(refusal("BAD_INPUT", /signal 0/));
  });

  test.skipIf(!vectors || !full)("verifies for a public key", async () => {
    const path = (file) => vectorPath("groth16-cosnarks", curve.replace("-", "_"), "poseidon", file);
    const made = await snarkjs.groth16.prove(path("circuit.zkey"), path("witness.wtns"));
    const publicKey = JSON.parse(readFileSync(path("verification_key.json"), "utf8"));
    expect(await groth16.verify(publicKey, made.publicSignals, made.proof, { allowForgeableKey: true })).toBe(
      true,
    );
  });
});

describe("proving with snarkjs's arguments", () => {
  const { wasm, zkey, wtns, vkey, input, publicSignals, verificationKey } = circuit("product");
  const { order } = groupNamed("bn254/g1");
  const inMemory = (path) => ({ type: "mem", data: new Uint8Array(readFileSync(path)) });
  const single = { singleThread: true };

  async function expectValid(proving) {
    const result = await proving;
    expect(result).toEqual({ proof: expect.any(Object), publicSignals });
    expect(await snarkjs.groth16.verify(verificationKey, publicSignals, result.proof)).toBe(true);
  }

  test("takes files in memory, a logger and singleThread, and reduces an input", async () => {
    await snarkjs.curves.getCurveFromName("bn254");
    const workers = watchWorkers();
    await expectValid(groth16.prove(inMemory(zkey), inMemory(wtns), console, single));
    const large = { ...input, a: plus(input.a, order) };
    await expectValid(groth16.fullProve(large, inMemory(wasm), zkey, null, { memorySize: 0 }, single));
    expect(workers.started).toEqual([]);
  });

  test.each([2 ** 53, ""])("refuses the input %j", async (a) => {
    const proving = groth16.fullProve({ ...input, a }, wasm, zkey, undefined, undefined, single);
    await expect(proving).rejects.toMatchObject(refusal("BAD_INPUT", /\ba\b/));
  });

  test("loses no option, wherever it stands", async () => {
    const options = { ...single, integrity: `sha256-${"A".repeat(43)}=` };
    const mismatch = refusal("BAD_FILE", /integrity/);
    await expect(groth16.prove(zkey, wtns, undefined, options)).rejects.toMatchObject(mismatch);
    await expect(groth16.prove(zkey, wtns, options)).rejects.toMatchObject(mismatch);
    await expect(groth16.fullProve(input, wasm, zkey, undefined, options)).rejects.toMatchObject(mismatch);
    const misspelt = groth16.prove(zkey, wtns, undefined, { integrty: "" });
    await expect(misspelt).rejects.toMatchObject(refusal("BAD_OPTION", /integrty/));
  });

  test("leaves nothing running once released, and keeps no process alive", async () => {
    const script = `
      const { groth16 } = require("msm-wasm/groth16");
      const [input, wasm, zkey, wtns, vkey] = ${JSON.stringify([input, wasm, zkey, wtns, vkey])};
      let alive = 0;
      process.on("worker", (worker) => worker.threadId >= 0 && ++alive && worker.on("exit", () => alive--));
      const code = (call) => call.catch((error) => error.code);
      (async () => {
        const { proof, publicSignals } = await groth16.fullProve(input, wasm, zkey);
        console.log(
          (await groth16.prove(zkey, wtns)).proof.protocol,
          await groth16.verify(require(vkey), publicSignals, proof),
          await code(groth16.fullProve({}, wasm, zkey)),
          await code(groth16.prove(zkey, zkey)),
          await code(groth16.verify({}, publicSignals, proof)),
          await groth16.release().then(() => alive),
        );
        await groth16.fullProve(input, wasm, zkey);
      })();`;
    const options = { cwd: root, timeout: 29_000, killSignal: "SIGKILL" };
    const { stdout } = await promisify(execFile)(process.execPath, ["-e", script], options);
    expect(stdout).toBe("groth16 true BAD_INPUT BAD_FILE BAD_FILE 0\n");
  });
});

describe("the parsers", () => {
  const settings = { seed: 15, numRuns: full ? 20_000 : 300 };
  const { verificationKey } = circuit("product");
  const { p, order } = groupNamed("bn254/g1");
  const proof = { pi_a: verificationKey.IC[0], pi_b: verificationKey.vk_beta_2, pi_c: verificationKey.IC[1] };

  test("take a signal in any spelling just if it is below r", () => {
    const spellings = [(value) => value, String, (value) => `0x${value.toString(16)}`];
    const values = fc.oneof(fc.bigInt(-order, 2n * order), fc.bigInt(order - 2n, order + 2n));
    const property = fc.property(values, fc.constantFrom(...spellings), (value, spell) => {
      const parse = () => parsePublicSignals([spell(value)], "bn254");
      if (value >= 0n && value < order) expect(parse()).toEqual([value]);
      else expect(parse).toThrow(/signal 0/);
    });
    fc.assert(property, settings);
  });

  /** `document`, with the part that `path` leads to replaced. */
  function replaced(document, [step, ...rest], value) {
    if (step === undefined || typeof document !== "object") return value;
    const names = Object.keys(document);
    const name = names[step % names.length];
    return Object.assign(structuredClone(document), { [name]: replaced(document[name], rest, value) });
  }

  test.each([
    ["proof", proof, (json) => parseProof(json, "bn254"), "BAD_INPUT", [2, 4, 2]],
    ["key", verificationKey, parseVerificationKey, "BAD_FILE", [2, 12]],
  ])("give a damaged %s in range and in shape, or a typed error", (_, document, parse, code, lengths) => {
    const damage = fc.oneof(
      fc.anything({ withBigInt: true, maxDepth: 2 }),
      fc.bigInt(-p, 2n * p).map(String),
    );
    const property = fc.property(fc.array(fc.nat(), { maxLength: 4 }), damage, (path, value) => {
      let parsed;
      try {
        parsed = parse(replaced(document, path, value));
      } catch (error) {
        return void expect(error).toMatchObject({ code });
      }
      const points = parsed.g2
        ? [valuesOf(parsed.g1).slice(0, 2), valuesOf(parsed.g2)]
        : Object.values(parsed);
      expect(points.map((point) => point.length)).toEqual(lengths);
      expect(points.flat().filter((each) => !(each >= 0n && each < p))).toEqual([]);
    });
    fc.assert(property, settings);
  });
});
