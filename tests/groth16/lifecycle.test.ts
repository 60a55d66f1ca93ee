import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { promisify } from "node:util";
import { describe, expect, test, vi } from "vitest";
import { internalsOf } from "../../js/api/internals.ts";
import { scalarBytes } from "../../js/input/bigint.ts";
import { sum } from "../../js/util/bytes.ts";
import { circuit } from "../circuits/index.ts";
import {
  expectRefusal,
  interceptMemories,
  MODES,
  outcomeOf,
  streamOf,
  watchWorkers,
} from "../engine/support.ts";
import { root } from "../support/environment.ts";
import { dissect, startProver } from "./support.ts";

const { zkey, wasm, wtns, input, witness, publicSignals } = circuit("chain");

describe.each(MODES)("%s", (mode) => {
  test("a proof reports its phases, can be aborted after each, and frees all that it took", async () => {
    const prover = await startProver(zkey, { circuit: wasm, mode });
    const phases = [];
    await prover.fullProve(input, { onPhase: (name, ms) => phases.push(ms >= 0 && name) });
    expect(phases).toEqual(["witness", "ntt", "msm", "check"]);
    const { pool } = internalsOf(prover);
    const free = () => pool.all("memoryFree", () => []);
    const before = await free();
    for (const phase of phases) {
      const controller = new AbortController();
      const onPhase = (name) => name === phase && controller.abort(phase);
      expect(await outcomeOf(prover.fullProve(input, { signal: controller.signal, onPhase }))).toBe(phase);
    }
    expect((await prover.fullProve(input)).publicSignals).toEqual(publicSignals);
    expect(await free()).toEqual(before);
  });

  test("dispose rejects pending and later calls, and ends the workers", async () => {
    const workers = watchWorkers();
    const prover = await startProver(zkey, { circuit: wasm, mode });
    const pending = [prover.prove(wtns), prover.fullProve(input)].map((call) =>
      expectRefusal(call, "DISPOSED"),
    );
    await Promise.all([prover.dispose(), ...pending]);
    await expectRefusal(prover.prove(wtns), "DISPOSED");
    await workers.allGone();
  });
});

test("a start that is aborted or fails ends its workers and its download", async () => {
  const workers = watchWorkers();
  const stalled = streamOf(dissect(zkey).bytes.subarray(0, 5000), { stall: true });
  const controller = new AbortController();
  const starting = outcomeOf(startProver(stalled, { circuit: wasm, signal: controller.signal }));
  await expect.poll(() => stalled.state.sent, { timeout: 60_000 }).toBe(5000);
  controller.abort("enough");
  expect(await starting).toBe("enough");
  expect(stalled.state.isCancelled).toBe(true);
  await expectRefusal(
    startProver(streamOf(new Uint8Array(), { stall: true }), { circuit: zkey }),
    "BAD_FILE",
  );
  await expectRefusal(startProver(wtns, { circuit: wasm }), "BAD_FILE");
  await workers.allGone();
});

test.each(["succeeds", "fails", "is aborted"])("the witness is wiped when a proof %s", async (how) => {
  const memories = interceptMemories();
  const prover = await startProver(zkey, { mode: "inline" });
  const secrets = witness.slice(1 + publicSignals.length).filter((value) => value >> 200n);
  const samples = secrets.map((value) => Buffer.from(value.toString(16).padStart(64, "0"), "hex").reverse());
  expect(samples.length).toBeGreaterThan(20);
  const held = () => samples.filter((sample) => Buffer.from(memories[0].buffer).includes(sample)).length;
  const controller = new AbortController();
  const onPhase = () => how === "is aborted" && controller.abort();
  const given = how === "fails" ? witness.with(1, 5n) : witness;
  const outcome = await outcomeOf(prover.prove(given, { signal: controller.signal, onPhase }));
  expect(outcome instanceof Error).toBe(how !== "succeeds");
  await prover.memoryUsed();
  expect(held()).toBe(0);
});

/** Runs `action`, and gives what is left in the small arrays that this thread made meanwhile. */
async function bytesLeftBy(action) {
  const buffers = new Set();
  const note = (bytes) => buffers.add(bytes.buffer) && bytes;
  const { prototype } = Uint8Array;
  const { slice } = prototype;
  prototype.slice = function (...range) {
    return note(slice.apply(this, range));
  };
  const construct = (Class, args) => note(new Class(...args));
  vi.stubGlobal("Uint8Array", new Proxy(Uint8Array, { construct }));
  // What a buffer holds when it is freed is what stays in memory.
  const freeing = vi.spyOn(ArrayBuffer.prototype, "transfer").mockImplementation(function () {
    buffers.add(this.slice());
  });
  await action().finally(() => {
    freeing.mockRestore();
    vi.unstubAllGlobals();
    delete prototype.slice;
  });
  expect(buffers.size).toBeGreaterThan(10);
  const small = [...buffers].filter(({ byteLength }) => byteLength >= 32 && byteLength < 2 ** 16);
  return small.map((buffer) => Buffer.from(buffer)).filter((bytes) => bytes.some(Boolean));
}

test.each(MODES)("an unchecked proof leaves nothing in JavaScript but what is public, %s", async (mode) => {
  const prover = await startProver(zkey, { circuit: wasm, mode, check: false });
  const file = readFileSync(wtns);
  const signals = Buffer.concat(witness.slice(0, 1 + publicSignals.length).map(scalarBytes));
  const arePlaces = ({ buffer }) =>
    new Uint32Array(buffer).every((place, i, all) => i === 0 || (place > all[i - 1] && place < 64));
  const fileHeader = (bytes) => file.subarray(0, -32 * witness.length).includes(bytes);
  const proofs = [witness, file, new Blob([file])].map((given) => () => prover.prove(given));
  for (const prove of [...proofs, () => prover.fullProve(input)]) {
    let a;
    const left = await bytesLeftBy(async () => {
      a = Buffer.from(scalarBytes(BigInt((await prove()).proof.pi_a[0])));
    });
    const isPublic = (bytes) =>
      bytes.equals(signals) || bytes.indexOf(a) === 0 || fileHeader(bytes) || arePlaces(bytes);
    expect(
      left
        .filter((bytes) => bytes.buffer !== file.buffer && !isPublic(bytes))
        .map((bytes) => bytes.toString("hex")),
    ).toEqual([]);
  }
});

test("a process that never disposes of its provers exits", async () => {
  const script = `
    import { createProver } from "msm-wasm/groth16";
    const { zkey, wasm, input } = ${JSON.stringify({ zkey, wasm, input })};
    for (const mode of ["shared", "sharded"]) {
      const prover = await createProver(zkey, { circuit: wasm, mode, threads: 2 });
      await prover.witness({}).catch(({ code }) => console.log(code));
      console.log((await prover.fullProve(input)).proof.protocol);
    }`;
  const { stdout } = await promisify(execFile)(process.execPath, ["--input-type=module", "-e", script], {
    cwd: root,
    timeout: 120_000,
  });
  expect(stdout).toBe("BAD_INPUT\ngroth16\n".repeat(2));
});

test.each(["shared", "sharded"])(
  "each shard decodes a scalar once, and with one shard none leaves wasm, %s",
  async (mode) => {
    const prover = await startProver(zkey, { mode });
    const { shards } = internalsOf(prover).pool;
    const moved = shards.map(() => ({ in: 0, out: 0 }));
    const scalarsIn = (value) =>
      value?.format && value.bytes && !value.vector ? value.bytes.length / 32 : 0;
    for (const [i, shard] of shards.entries()) {
      const run = shard.run.bind(shard);
      vi.spyOn(shard, "run").mockImplementation((name, args, options) => {
        moved[i].in += name === "writeVector" ? args[2].length / 32 : sum(args.map(scalarsIn));
        if (name === "startReadVector") moved[i].out += args[2];
        return run(name, args, options);
      });
    }
    await prover.prove(wtns);
    const { nVars, nPublic, domainSize } = prover.info;
    // Of two workers, one gets the other's part of the quotient, and sends the whole back.
    const shared = shards.length > 1 ? domainSize : 0;
    expect(moved.map((each) => each.in)).toEqual(shards.map(() => nVars + shared));
    if (mode === "shared") expect(moved[0].out).toBe(1 + nPublic);
  },
);
