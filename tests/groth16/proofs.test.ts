// Stock snarkjs verifies every proof here.
import { mkdtempSync, readFileSync, rmSync, utimesSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gunzipSync, gzipSync } from "node:zlib";
import * as snarkjs from "snarkjs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { BACKENDS, GROUP_ORDERS, SNARKJS_CURVES } from "../../js/manifest.ts";
import { compileCircuit } from "../../tooling/circom.ts";
import { makeKey } from "../../tooling/keys.ts";
import { makeLargeKey } from "../../tooling/large-key.ts";
import { circuit } from "../circuits/index.ts";
import { expectRefusal, MIB, MODES, streamOf } from "../engine/support.ts";
import { terminateSnarkjs } from "../snarkjs/circuit.ts";
import { isBuilt } from "../support/builds.ts";
import { full, root, vectorPath, vectors } from "../support/environment.ts";
import { dissect, expectVerified, startProver } from "./support.ts";

const folder = mkdtempSync(join(tmpdir(), "msm-groth16-"));
afterAll(async () => {
  rmSync(folder, { recursive: true });
  await terminateSnarkjs();
});

const enginesOf = (curve) =>
  BACKENDS.flatMap((backend) => MODES.map((mode) => ({ backend, mode }))).filter((engine) =>
    isBuilt({ curve, ...engine }),
  );
const chain = circuit("chain");

describe.each(SNARKJS_CURVES)("%s", (curve) => {
  test.each(enginesOf(curve))("proves on $backend, $mode", async (engine) => {
    const { zkey, wasm, input, verificationKey, publicSignals } = circuit("chain", curve);
    const prover = await startProver(zkey, { circuit: wasm, ...engine });
    const facts = { domainSize: 64, resident: true, circuit: "optimized", notes: [] };
    expect(prover.info).toMatchObject({ curve, ...engine, ...facts });
    const { vk_alphabeta_12, ...exported } = verificationKey;
    expect(prover.verificationKey).toEqual(exported);
    const result = await prover.fullProve(input);
    expect(result.publicSignals).toEqual(publicSignals);
    await expectVerified(verificationKey, result);
  });

  test.each(["product", "chain-larger-ptau"])("proves %s, in the shape of snarkjs's proof", async (name) => {
    const { zkey, wtns, verificationKey } = circuit(name, curve);
    const result = await (await startProver(zkey)).prove(wtns);
    await expectVerified(verificationKey, result);
    const shape = (proved) => JSON.stringify(proved).replace(/\d{20,}/g, "N");
    expect(shape(result)).toBe(shape(await snarkjs.groth16.prove(zkey, wtns)));
  });
});

test.each(
  ["all-private", "all-public", "unconstrained"].flatMap((name) =>
    ["shared", "sharded"].map((mode) => [name, mode]),
  ),
)("proves %s, %s, with more threads than points", async (name, mode) => {
  const { zkey, wtns, verificationKey } = circuit(name);
  await expectVerified(verificationKey, await (await startProver(zkey, { mode, threads: 4 })).prove(wtns));
});

test("takes a witness in every form, leaves it unchanged, and blinds each proof afresh", async () => {
  const { zkey, wasm, wtns, witness, input, verificationKey, publicSignals } = chain;
  const r = GROUP_ORDERS.bn254;
  const [prover, other] = await Promise.all([startProver(zkey, { circuit: wasm }), startProver(zkey)]);
  const file = readFileSync(wtns);
  expect(Buffer.from(await prover.witness(input))).toEqual(file);
  const bigEndian = (values) =>
    Buffer.from(values.map((value) => value.toString(16).padStart(64, "0")).join(""), "hex");
  const results = await Promise.all([
    other.prove(file),
    prover.prove(file),
    prover.prove(new Blob([file]), { check: false }),
    prover.prove(streamOf(file)),
    prover.prove(file.subarray(-32 * witness.length)),
    prover.prove(witness),
    prover.prove(
      witness.map((value) => value + r),
      { reduce: true },
    ),
    prover.prove(bigEndian(witness), { scalarFormat: "be" }),
    prover.prove(bigEndian(witness.map((value) => (value << 256n) % r).reverse()).reverse(), {
      scalarFormat: "montgomery",
    }),
  ]);
  expect(file).toEqual(readFileSync(wtns));
  for (const result of results) {
    expect(result.publicSignals).toEqual(publicSignals);
    await expectVerified(verificationKey, result);
  }
  for (const point of ["pi_a", "pi_b", "pi_c"]) {
    expect(new Set(results.map(({ proof }) => String(proof[point]))).size).toBe(results.length);
  }
});

test("takes a key that is gzipped, in chunks, or has its coefficients in another order", async () => {
  const { bytes, coefficients } = dissect(chain.zkey);
  const records = coefficients.subarray(4);
  const reversed = Array.from({ length: records.length / 44 }, (_, i) =>
    records.subarray(44 * i, 44 * i + 44),
  ).reverse();
  records.set(Buffer.concat(reversed));
  for (const key of [
    bytes,
    gzipSync(bytes),
    [streamOf(bytes.subarray(0, 1001)), new Blob([bytes.subarray(1001)])],
  ]) {
    await expectVerified(chain.verificationKey, await (await startProver(key)).prove(chain.wtns));
  }
});

test("a key from a known trapdoor serves snarkjs and us", async () => {
  const { r1cs } = await compileCircuit(join(root, "tests/circuits/sources/chain.circom"), folder);
  const key = await makeKey(readFileSync(r1cs));
  const prover = await startProver(key);
  await expectVerified(prover.verificationKey, await prover.prove(chain.wtns));
  await expectVerified(prover.verificationKey, await snarkjs.groth16.prove(key, chain.wtns));
});

describe("a key that does not fit", () => {
  const limits = { shared: 8 * MIB, sharded: 11 * MIB, inline: 7 * MIB };
  let large;
  beforeAll(async () => {
    large = await makeLargeKey(13, folder);
  });

  test.each(MODES)("streams, %s", async (mode) => {
    const maxMemory = limits[mode];
    const prover = await startProver(large.zkey, { mode, maxMemory });
    expect(prover.info).toMatchObject({ mode, resident: false });
    const fractions = [];
    const result = await prover.prove(large.wtns, { onProgress: (fraction) => fractions.push(fraction) });
    await expectVerified(await snarkjs.zKey.exportVerificationKey(large.zkey), result);
    expect(await prover.memoryUsed()).toBeLessThanOrEqual(maxMemory);
    expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
    expect(new Set(fractions).size).toBeGreaterThan(4);
  });

  test("reads a long witness to its end, and names a late coefficient by its place in the key", async () => {
    const { zkey, wtns } = await makeLargeKey(14, folder);
    const scalars = readFileSync(wtns).subarray(-32 * 2 ** 14);
    for (let at = 0; at < scalars.length; at += 32) scalars.subarray(at, at + 32).reverse();
    const { bytes, coefficients } = dissect(zkey);
    const prover = await startProver(bytes, { maxMemory: 12 * MIB });
    expect(prover.info.resident).toBe(false);
    await expectVerified(prover.verificationKey, await prover.prove(scalars, { scalarFormat: "be" }));
    coefficients.writeInt32LE(-1, coefficients.length - 44);
    const { index } = await expectRefusal(startProver(bytes), "BAD_FILE", /Coefficient 32767 .*matrix/);
    expect(index).toBe(2 ** 15 - 1);
  });

  test("is refused once its file has changed", async () => {
    const prover = await startProver(large.zkey, { maxMemory: limits.shared });
    utimesSync(large.zkey, 1, 1);
    await expectRefusal(prover.prove(large.wtns), "BAD_FILE", /has changed/);
  });

  test("is refused at once if the quotient has no room, with a limit that is enough", async () => {
    const { needed } = await expectRefusal(
      startProver(large.zkey, { maxMemory: 4.5 * MIB }),
      "OUT_OF_MEMORY",
    );
    const prover = await startProver(large.zkey, { maxMemory: needed });
    await expectVerified(prover.verificationKey, await prover.prove(large.wtns));
  });

  test.each(full ? MODES : ["inline"])("proves in any limit that createProver accepts, %s", async (mode) => {
    const outcomes = new Set();
    for (
      let maxMemory = 4 * MIB;
      maxMemory <= (full ? 24 : 14) * MIB;
      maxMemory += (full ? 0.25 : 1.25) * MIB
    ) {
      const prover = await startProver(large.zkey, { mode, maxMemory }).catch((error) => {
        expect(error.code).toBe("OUT_OF_MEMORY");
      });
      await prover?.prove(large.wtns);
      await prover?.dispose();
      outcomes.add(prover?.info.resident);
    }
    expect(outcomes).toEqual(new Set([undefined, false, true]));
  });

  test("a plan that leaves only the headroom still has room for its lists", async () => {
    // Which limit is met exactly depends on the heap's gaps, so several are tried, each more than once.
    for (const mebibytes of [7.75, 8, 8.25]) {
      const prover = await startProver(large.zkey, { maxMemory: mebibytes * MIB });
      for (let times = 0; times < 3; times++)
        await expect(prover.prove(large.wtns)).resolves.toHaveProperty("proof");
    }
  });

  test("proves one witness at a time, in whatever order they arrive", async () => {
    const prover = await startProver(large.zkey, { maxMemory: limits.shared });
    const file = readFileSync(large.wtns);
    async function* slowly(ms) {
      yield file.subarray(0, 1000);
      await sleep(ms);
      yield file.subarray(1000);
    }
    const results = await Promise.all([60, 0, 30, 30].map((ms) => prover.prove(slowly(ms))));
    await expectVerified(prover.verificationKey, results[0]);
  });

  test.runIf(full).each(["shared", "sharded"])("2^20 constraints prove in 512 MiB, %s", async (mode) => {
    large.huge ??= await makeLargeKey(20, folder);
    const prover = await startProver(large.huge.zkey, { mode, maxMemory: 512 * MIB, threads: undefined });
    await expectVerified(prover.verificationKey, await prover.prove(large.huge.wtns));
  });
});

describe.runIf(vectors)("public keys", () => {
  const json = (...path) => JSON.parse(readFileSync(vectorPath(...path), "utf8"));
  const some = (curve) => (full ? enginesOf(curve) : [{}]);

  describe.each(SNARKJS_CURVES)("co-snarks' on %s", (curve) => {
    test.each(["multiplier2", "poseidon"].flatMap((name) => some(curve).map((engine) => [name, engine])))(
      "%s %o",
      async (name, engine) => {
        const path = ["groth16-cosnarks", curve.replace("-", "_"), name];
        const prover = await startProver(vectorPath(...path, "circuit.zkey"), engine);
        const result = await prover.prove(vectorPath(...path, "witness.wtns"));
        expect(result.publicSignals).toEqual(json(...path, "public.json"));
        await expectVerified(json(...path, "verification_key.json"), result);
        const hasNoContribution = curve === "bn254" && name === "poseidon";
        expect(prover.info.notes).toEqual(
          hasNoContribution ? [expect.stringMatching(/no contribution/)] : [],
        );
      },
    );
  });

  test.each(some("bn254"))("Semaphore's %o", async (engine) => {
    const circuit = vectorPath("semaphore", "semaphore-10.wasm");
    const prover = await startProver(vectorPath("semaphore", "semaphore-10.zkey"), { circuit, ...engine });
    await expectVerified(
      json("semaphore", "verification_key.json"),
      await prover.fullProve(json("semaphore", "input.json")),
    );
  });

  const streaming = ["shared", "sharded"].map((mode) => ["poseidon", { mode, maxMemory: 32 * MIB }]);
  const resident = ["poseidon", "sha256"].flatMap((name) =>
    enginesOf("bn254").map((engine) => [name, engine]),
  );
  test.each(full ? [...streaming, ...resident] : [streaming[1]])("%s %o", async (name, engine) => {
    const prover = await startProver(vectorPath("groth16-64k", `${name}.zkey.gz`), engine);
    expect(prover.info.resident).toBe(!engine.maxMemory);
    const witness = gunzipSync(readFileSync(vectorPath("groth16-64k", `${name}.wtns.gz`)));
    await expectVerified(json("groth16-64k", `${name}.vkey.json`), await prover.prove(witness));
  });
});
