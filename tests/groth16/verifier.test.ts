import * as fc from "fast-check";
import { createVerifier, groth16 } from "msm-wasm/groth16";
import * as snarkjs from "snarkjs";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { circuit } from "../circuits/index.ts";
import { commandLine, failed } from "../cli/harness.ts";
import { expectRefusal, MODES, outcomeOf, PATIENT } from "../engine/support.ts";
import { container } from "../files/samples.ts";
import { pointOffSubgroup } from "../formats/bad-points.ts";
import { groupNamed } from "../msm/oracle/groups.ts";
import { range } from "../msm/support/random.ts";
import { terminateSnarkjs } from "../snarkjs/circuit.ts";
import { full } from "../support/environment.ts";
import { dissect, sectionsOf, startProver } from "./support.ts";

const { cli, write } = commandLine();
afterAll(() => Promise.all([terminateSnarkjs(), groth16.release()]));

async function startVerifier(key, options) {
  const verifier = await createVerifier(key, { threads: 2, ...PATIENT, ...options });
  onTestFinished(() => verifier.dispose());
  return verifier;
}

describe.each(["bn254", "bls12-381"])("%s", (curve) => {
  const { zkey, wasm, verificationKey: key } = circuit("product", curve);
  const [g1, g2] = [groupNamed(`${curve}/g1`), groupNamed(`${curve}/g2`)];
  const pointOf = ([x, y]) => ({ x: [BigInt(x), 0n], y: [BigInt(y), 0n] });
  const jsonOf = ({ x, y }) => [String(x[0]), String(y[0]), "1"];
  const changing = ({ publicSignals, proof }, parts) => ({ publicSignals, proof: { ...proof, ...parts } });
  const moved = (claim, log) =>
    changing(claim, { pi_c: jsonOf(g1.add(pointOf(claim.proof.pi_c), g1.pointOf(log))) });
  const signalPlus = ({ publicSignals, proof }, more) => ({
    publicSignals: publicSignals.with(0, BigInt(publicSignals[0]) + more),
    proof,
  });
  const outsider = pointOffSubgroup(g2);
  /** Each fault, and the reason that is given for it. */
  const FAULTS = [
    [(claim) => signalPlus(claim, 1n), /not one of these public signals/],
    [(claim) => moved(claim, 1n), /not one of these public signals/],
    [(claim) => signalPlus(claim, g1.order), /signal 0/],
    [(claim) => changing(claim, { pi_a: ["1", "1", "1"] }), /pi_a is not in its group/],
    [(claim) => changing(claim, { pi_b: [outsider.x, outsider.y, [1, 0]] }), /pi_b is not in its group/],
    [(claim) => changing(claim, { pi_c: ["0", "1", "0"] }), /pi_c is the point at infinity/],
    [(claim) => changing(claim, { protocol: "plonk" }), /protocol/],
    [({ proof }) => ({ proof, publicSignals: [] }), /0 public signals, and the key is for 2/],
    [({ publicSignals }) => ({ publicSignals }), /proof is malformed/],
  ];
  let good;
  beforeAll(async () => {
    const prove = (a) => groth16.fullProve({ a, b: 11 }, wasm, zkey, { mode: "inline" });
    good = await Promise.all([2, 3, 4, 5, 6].map(prove));
    good.push(await snarkjs.groth16.fullProve({ a: 7, b: 11 }, wasm, zkey));
  });

  test("each fault has its reason, which groth16.verify gives to the logger", async () => {
    const verifier = await startVerifier(key, { mode: "inline" });
    expect(await verifier.explain(good[0].publicSignals, good[0].proof)).toBeUndefined();
    for (const [spoil, reason] of FAULTS) {
      const { publicSignals, proof } = spoil(good[0]);
      const logger = { error: vi.fn() };
      expect(await verifier.explain(publicSignals, proof)).toMatch(reason);
      expect(await groth16.verify(key, publicSignals, proof, logger)).toBe(false);
      expect(logger.error).toHaveBeenCalledExactlyOnceWith(expect.stringMatching(reason));
    }
    for (const protocol of ["groth", "", null]) {
      expect(await verifier.verify(good[0].publicSignals, { ...good[0].proof, protocol })).toBe(true);
    }
  });

  describe.each(full ? MODES : [curve === "bn254" ? "sharded" : "shared"])("verifyAll, %s", (mode) => {
    test("gives the verdicts of verify for any mix of claims", async () => {
      const verifier = await startVerifier(key, { mode });
      const fault = fc.option(fc.nat(FAULTS.length - 1), { freq: 2 });
      const recipes = fc.array(fc.tuple(fc.nat(good.length - 1), fault), { maxLength: 24, size: "max" });
      const property = fc.asyncProperty(recipes, async (list) => {
        const claims = list.map(([i, kind]) => (kind === null ? good[i] : FAULTS[kind][0](good[i])));
        const each = await Promise.all(
          claims.map((claim) => verifier.verify(claim.publicSignals, claim.proof)),
        );
        expect(each).toEqual(list.map(([, kind]) => kind === null));
        expect(await verifier.verifyAll(claims)).toEqual(each);
      });
      await fc.assert(property, { seed: 28, numRuns: full ? 100 : 6 });
      // biome-ignore lint/suspicious/noSparseArray: a hole is a malformed claim too.
      expect(await verifier.verifyAll([null, good[0], , 7])).toEqual([false, true, false, false]);
      expect(await verifier.verifyAll([])).toEqual([]);
      await expectRefusal(verifier.verifyAll(good[0]), "BAD_OPTION", /array/);
    });

    test("refuses two errors that cancel in a plain sum, at every pair of places", async () => {
      const verifier = await startVerifier(key, { mode });
      for (const claims of [good, good.map(() => good[0])]) {
        for (const j of range(1, claims.length)) {
          for (const i of range(0, j)) {
            const spoil = (i + j) % 2 ? moved : signalPlus;
            const batch = claims.with(i, spoil(claims[i], 1n)).with(j, spoil(claims[j], -1n));
            expect(await verifier.verifyAll(batch)).toEqual(claims.map((_, k) => k !== i && k !== j));
          }
        }
      }
    });
  });

  test("a point outside its group is refused, alone and in a batch, even where the pairing would not notice", async () => {
    const verifier = await startVerifier(key, { mode: "inline" });
    const { pi_b } = good[0].proof;
    const strays = [
      ["pi_a", ["1", "1"]],
      ["pi_b", pi_b.with(1, ["1", "1"])],
      ["pi_c", ["1", "1"]],
    ];
    // (0, 2) has the order three, so adding it changes no pairing.
    for (const name of curve === "bls12-381" ? ["pi_a", "pi_c"] : [])
      strays.push([name, jsonOf(g1.add(pointOf(good[0].proof[name]), pointOf([0, 2])))]);
    for (const [name, point] of strays) {
      const claim = changing(good[0], { [name]: point });
      expect(await verifier.explain(claim.publicSignals, claim.proof)).toMatch(`${name} is not in its group`);
      for (const place of range(0, 4))
        expect(await verifier.verifyAll(good.with(place, claim))).toEqual(good.map((_, i) => i !== place));
    }
  });

  test("a key with a point outside its group, or at infinity, is refused", async () => {
    const outside = curve === "bls12-381" ? jsonOf(pointOffSubgroup(g1)) : ["1", "1"];
    const changes = [
      { vk_alpha_1: outside },
      { vk_alpha_1: ["0", "1", "0"] },
      { IC: key.IC.with(-1, outside) },
      { nPublic: key.nPublic + 1 },
      ...["vk_beta_2", "vk_gamma_2", "vk_delta_2"].map((name) => ({ [name]: [outsider.x, outsider.y] })),
    ];
    for (const change of changes)
      await expectRefusal(startVerifier({ ...key, ...change }, { mode: "inline" }), "BAD_FILE");
  });

  test("a proof has one spelling", async () => {
    const verifier = await startVerifier(key, { mode: "inline" });
    const [{ publicSignals, proof }] = good;
    const [x, y] = proof.pi_a.map(BigInt);
    for (const change of [
      { pi_a: [x + g1.p, y] },
      { pi_a: [x, y, 2n] },
      { curve: curve === "bn254" ? "bls12381" : "bn128" },
    ])
      expect(await verifier.explain(publicSignals, { ...proof, ...change })).toMatch(/proof is malformed/);
    const negative = publicSignals.with(0, BigInt(publicSignals[0]) - g1.order);
    expect(await verifier.explain(negative, proof)).toMatch(/signal 0/);
  });

  test.each([1n, -1n])("no entry takes a forged proof where delta is %i times gamma", async (sign) => {
    const negated = (pair) => pair.map((half) => String((g1.p + sign * BigInt(half)) % g1.p));
    const weak = { ...key, vk_delta_2: key.vk_gamma_2.with(1, negated(key.vk_gamma_2[1])) };
    const pi_c = key.IC[0].with(1, String((g1.p - sign * BigInt(key.IC[0][1])) % g1.p));
    const claim = [["0", "0"], { pi_a: key.vk_alpha_1, pi_b: key.vk_beta_2, pi_c }];
    expect(await snarkjs.groth16.verify(weak, ...claim)).toBe(true);
    expect(await groth16.verify(weak, ...claim, { allowForgeableKey: true })).toBe(true);
    await expectRefusal(groth16.verify(weak, ...claim), "FORGEABLE_KEY", /no contribution/);
    await expectRefusal(groth16.verify(weak, [], null), "FORGEABLE_KEY");
    await expectRefusal(createVerifier(weak), "FORGEABLE_KEY", /allowForgeableKey/);
    write({ key: JSON.stringify(weak), public: JSON.stringify(claim[0]), proof: JSON.stringify(claim[1]) });
    expect(await cli("verify key public proof")).toMatchObject({
      ...failed(1, /--allow-forgeable-key/),
      stdout: "",
    });
    expect(await cli("verify key public proof --allow-forgeable-key")).toMatchObject({ status: 0 });
  });
});

test("a long list takes no more memory than a short one, and can be aborted", async () => {
  const { zkey, wtns, verificationKey } = circuit("product");
  const claim = await (await startProver(zkey)).prove(wtns);
  const verifier = await startVerifier(verificationKey);
  const memoryAfter = async (count) => {
    const verdicts = await verifier.verifyAll(
      Array(count)
        .fill(claim)
        .with(-1, { ...claim, publicSignals: [1, 1] }),
    );
    expect(verdicts.indexOf(false)).toBe(count - 1);
    return verifier.memoryUsed();
  };
  expect(await memoryAfter(full ? 1000 : 256)).toBe(await memoryAfter(full ? 10_000 : 1000));
  const controller = new AbortController();
  const onProgress = (fraction) => fraction > 0 && controller.abort("enough");
  const aborted = verifier.verifyAll(Array(2000).fill(claim), { signal: controller.signal, onProgress });
  expect(await outcomeOf(aborted)).toBe("enough");
  await verifier.dispose();
  await expectRefusal(verifier.verify(claim.publicSignals, claim.proof), "DISPOSED");
});

test("groth16.verify never takes one key for another", async () => {
  const cases = [["product"], ["chain"], ["product", "bls12-381"], ["all-public"]].map((name) =>
    circuit(...name),
  );
  const claims = await Promise.all(
    cases.map(({ zkey, wtns }) => groth16.prove(zkey, wtns, { mode: "inline" })),
  );
  const key = {};
  const verdicts = cases.flatMap(({ verificationKey }) =>
    claims.map(({ publicSignals, proof }) =>
      groth16.verify(Object.assign(key, verificationKey), publicSignals, proof),
    ),
  );
  expect(await Promise.all(verdicts)).toEqual(range(0, 16).map((i) => i % 5 === 0));
});

describe("a key that claims more signals to be public", () => {
  const { zkey, wasm, verificationKey, witness } = circuit("chain");
  /** Moves points from C to IC. With a gamma that is delta, its proofs would verify. */
  function claiming(nPublic) {
    const { bytes, header, ic, c } = dissect(zkey);
    const moved = 64 * (nPublic - header.readUInt32LE(76));
    header.writeUInt32LE(nPublic, 76);
    const bodies = { 3: Buffer.concat([ic, c.subarray(0, moved)]), 8: c.subarray(moved) };
    return container(
      "zkey",
      sectionsOf(bytes).map(([id, body]) => [id, bodies[id] ?? body]),
    );
  }

  test("is refused if they reach past the circuit's inputs", async () => {
    await expectRefusal(
      startProver(claiming(witness.length - 1), { circuit: wasm }),
      "BAD_FILE",
      /would reveal/,
    );
  });

  test("is refused for any number, given the verification key", async () => {
    const opening = startProver(claiming(verificationKey.nPublic + 1), { verificationKey });
    await expectRefusal(opening, "BAD_FILE", /another verification key/);
    await startProver(zkey, { verificationKey });
  });
});
