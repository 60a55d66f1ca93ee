import { execFile } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { generateInstance } from "msm-wasm/testing";
import * as snarkjs from "snarkjs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { GROUP_ORDERS } from "../../js/manifest.ts";
import { ARM_ENGINES, ARM_ENVIRONMENT, armCommand } from "../../tooling/arm.ts";
import { CURVE_ENTRIES } from "../../tooling/curve-entries.ts";
import { circuit } from "../circuits/index.ts";
import { full } from "../support/environment.ts";

const GUEST = join(import.meta.dirname, "guest.mjs");
const MODES = ["shared", "sharded", "inline"];
/** As in Safari 26.2, its threads do not see each other grow a shared memory. */
const CANNOT_SHARE = "JavaScriptCore 2025";
const GROUPS = { bn254: ["g1", "g2"], "bls12-377": ["g1"] };
const hex = (bytes) => Buffer.from(bytes).toString("hex");

describe.runIf(full && process.platform === "linux")("ARM64 engines under qemu", () => {
  const { zkey, wtns, verificationKey } = circuit("chain");
  const order = BigInt(GROUP_ORDERS.bn254);
  const values = Array.from({ length: 64 }, (_, i) => 7n ** BigInt(100 + i) % order);
  const sums = [];
  let folder;
  let transform;

  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), "msm-wasm-arm-"));
    for (const [curve, groups] of Object.entries(GROUPS)) {
      await using engine = await (await CURVE_ENTRIES[curve]()).createEngine({ mode: "inline" });
      for (const group of groups) {
        const { points, scalars, expected } = await generateInstance(engine[group], {
          n: 150,
          format: "arkworks",
        });
        sums.push({ curve, group, points: hex(points), scalars: hex(scalars), expected: hex(expected) });
      }
      if (curve !== "bn254") continue;
      const root = engine.fr.root(values.length);
      const evaluate = (x) => values.reduceRight((sum, value) => (sum * x + value) % order);
      transform = values.map((_, i) => String(evaluate(root ** BigInt(i) % order)));
    }
  });
  afterAll(async () => {
    rmSync(folder, { recursive: true });
    await globalThis.curve_bn128?.terminate();
  });

  async function expectRightResults(engine, options) {
    const [program, ...args] = await armCommand(engine);
    const job = join(folder, "job.json");
    const patient = { threads: 2, timeoutMs: 240_000, ...options };
    writeFileSync(job, JSON.stringify({ options: patient, sums, values: values.map(String), zkey, wtns }));
    const limits = { timeout: 280_000, killSignal: "SIGKILL" };
    const { stdout } = await promisify(execFile)(program, [...args, GUEST, job], {
      env: ARM_ENVIRONMENT,
      ...limits,
    });
    const result = JSON.parse(stdout);
    expect(result.sums).toEqual(sums.map(({ expected }) => expected));
    expect(result.transform).toEqual(transform);
    expect(
      await snarkjs.groth16.verify(verificationKey, result.proof.publicSignals, result.proof.proof),
    ).toBe(true);
    return result.info;
  }

  for (const [engine, { backends }] of Object.entries(ARM_ENGINES)) {
    const modes = MODES.filter((mode) => mode !== "shared" || engine !== CANNOT_SHARE);

    test(`${engine} on the backend of "auto"`, async () => {
      const { backend, notes } = await expectRightResults(engine, { mode: "inline" });
      expect(backend).toBe(backends[0]);
      expect(notes.some((note) => note.includes("lane by lane"))).toBe(engine === "JavaScriptCore 2024");
    });

    for (const backend of [...backends, "portable"]) {
      // The test above covers the first backend inline, and "portable" has no shared build.
      const skipped = { [backends[0]]: "inline", portable: "shared" }[backend];
      test.each(modes.filter((mode) => mode !== skipped))(`${engine} on ${backend}, %s`, async (mode) => {
        expect(await expectRightResults(engine, { backend, mode })).toMatchObject({ backend, mode });
      });
    }
  }

  test(`${CANNOT_SHARE} refuses the shared mode, and "auto" passes it over`, async () => {
    await expect(expectRightResults(CANNOT_SHARE, { mode: "shared" })).rejects.toThrow(/UNSUPPORTED/);
    expect(await expectRightResults(CANNOT_SHARE, {})).toMatchObject({ mode: "sharded", threads: 2 });
  });
});
