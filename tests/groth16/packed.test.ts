// Packed keys, from packKey to a proof that stock snarkjs verifies. tests/packed has the format.
import { readFileSync } from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";
import { packKey } from "msm-wasm/groth16";
import { afterAll, describe, expect, test } from "vitest";
import { SNARKJS_CURVES } from "../../js/manifest.ts";
import { makeLargeKey } from "../../tooling/large-key.ts";
import { circuit } from "../circuits/index.ts";
import { scratchFolder } from "../cli/harness.ts";
import { expectRefusal, MIB, MODES, PATIENT, streamOf, watchWorkers } from "../engine/support.ts";
import { pointOffSubgroup } from "../formats/bad-points.ts";
import { encodePoint } from "../msm/oracle/encode.ts";
import { groupNamed } from "../msm/oracle/groups.ts";
import { terminateSnarkjs } from "../snarkjs/circuit.ts";
import { full, vectorPath, vectors } from "../support/environment.ts";
import { dissect, expectVerified, packed, startProver } from "./support.ts";

const folder = scratchFolder();
const chain = circuit("chain");
afterAll(terminateSnarkjs);

describe.each(SNARKJS_CURVES)("%s", (curve) => {
  const { zkey, wasm, wtns, input, verificationKey } = circuit("chain", curve);

  test.each(full || curve === "bn254" ? MODES : ["shared"])(
    "a key with its circuit is packed alike, and proves, %s",
    async (mode) => {
      const key = await packed(zkey, { circuit: wasm, mode, threads: 2, ...PATIENT });
      expect(key.equals(await packed(gzipSync(readFileSync(zkey)), { circuit: readFileSync(wasm) }))).toBe(
        true,
      );
      const prover = await startProver(streamOf(key), { mode, verificationKey });
      expect(prover.info).toMatchObject({ curve, circuit: "optimized", notes: [] });
      await expectVerified(verificationKey, await prover.fullProve(input));
    },
  );

  test("a key with both coordinates proves, and has no circuit", async () => {
    const prover = await startProver(await packed(zkey, { compress: false }));
    await expectVerified(verificationKey, await prover.prove(wtns));
    await expectRefusal(prover.fullProve(input), "BAD_OPTION", /Pass circuit/);
  });
});

test.each(["all-private", "all-public", "unconstrained"])("%s proves", async (name) => {
  const { zkey, wtns, verificationKey } = circuit(name);
  await expectVerified(verificationKey, await (await startProver(await packed(zkey))).prove(wtns));
});

test.each(["shared", "sharded"])("a packed key that does not fit streams, %s", async (mode) => {
  const { zkey, wtns } = await makeLargeKey(13, folder);
  const prover = await startProver(streamOf(await packed(zkey)), {
    mode,
    maxMemory: mode === "shared" ? 8 * MIB : 12 * MIB,
  });
  expect(prover.info.resident).toBe(false);
  await expectVerified(prover.verificationKey, await prover.prove(wtns));
});

test("packKey refuses what a prover would, and a wrong y whatever validate says", async () => {
  const [wrongY, stray] = [dissect(chain.zkey), dissect(chain.zkey)];
  wrongY.h[3 * 64 + 32] ^= 1;
  expect((await expectRefusal(packed(wrongY.bytes, { validate: "none" }), "NOT_ON_CURVE")).index).toBe(3);
  const g2 = groupNamed("bn254/g2");
  stray.b2.set(encodePoint(g2, "snarkjs", pointOffSubgroup(g2)), 128);
  await expectRefusal(packed(stray.bytes), "NOT_IN_SUBGROUP", /Point 1 .* b2/);
  const unchecked = await packed(stray.bytes, { validate: "curve" });
  await expectRefusal(startProver(unchecked), "NOT_IN_SUBGROUP", /Point 1 .* b2/);
  await expectRefusal(
    packed(chain.zkey, { circuit: circuit("product").wasm }),
    "BAD_FILE",
    /circuit's witness has/,
  );
  await expectRefusal(packed(chain.wtns), "BAD_FILE", /wtns/);
  await expectRefusal(packed(await packed(chain.zkey)), "BAD_FILE", /packed already/);
});

test("a packed key that is damaged or cut short is refused", async () => {
  const key = await packed(chain.zkey, { circuit: chain.wasm });
  const open = (bytes) => startProver(streamOf(bytes), { mode: "inline" });
  for (let at = 8; at < key.length; at += 1499) {
    await expectRefusal(open(key.with(at, key[at] ^ 16)), "BAD_FILE", /packed key/);
    await expectRefusal(open(key.subarray(0, at)), "BAD_FILE", /cut short/);
  }
});

test("a stream that is cancelled, or never read, leaves no worker", async () => {
  const workers = watchWorkers();
  const [cancelled] = await Promise.all(
    [1, 2].map(() => packKey(chain.zkey, { circuit: chain.wasm, ...PATIENT })),
  );
  await cancelled.cancel();
  await workers.allGone();
});

describe.runIf(vectors)("public keys", () => {
  const semaphore = ["semaphore/semaphore-10.zkey", "semaphore/verification_key.json"];
  const large = ["poseidon", "sha256"].map((name) => [
    `groth16-64k/${name}.zkey.gz`,
    `groth16-64k/${name}.vkey.json`,
  ]);
  test.each(full ? [semaphore, ...large] : [semaphore])(
    "%s packs to under 0.47 of its gzip",
    async (zkey, vkey) => {
      const file = readFileSync(vectorPath(zkey));
      const key = await packed(file, { mode: "auto" });
      const isGzipped = zkey.endsWith(".gz");
      expect(key.length / (isGzipped ? file : gzipSync(file)).length).toBeLessThan(0.47);
      const json = (path) => JSON.parse(readFileSync(vectorPath(path), "utf8"));
      const prover = await startProver(key, {
        circuit: isGzipped ? undefined : vectorPath("semaphore/semaphore-10.wasm"),
      });
      const proving = isGzipped
        ? prover.prove(gunzipSync(readFileSync(vectorPath(zkey.replace("zkey", "wtns")))))
        : prover.fullProve(json("semaphore/input.json"));
      await expectVerified(json(vkey), await proving);
    },
  );
});
