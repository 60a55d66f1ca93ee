// The calls of `groth16` share one prover, for as long as its files stay the same.
import * as fs from "node:fs";
import { join } from "node:path";
import { groth16 } from "msm-wasm/groth16";
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { serve } from "../../tooling/server.ts";
import { circuit } from "../circuits/index.ts";
import { scratchFolder } from "../cli/harness.ts";
import { expectRefusal, outcomeOf, PATIENT, streamOf, watchWorkers } from "../engine/support.ts";
import { flaky } from "../files/network.ts";
import { integrityOf } from "../files/samples.ts";
import { packed } from "./support.ts";

const folder = scratchFolder();
// The two keys have one size, and are for one circuit.
const [first, second] = [circuit("chain"), circuit("chain-larger-ptau")];
const KEYS = [first, second].map(({ zkey }) => fs.readFileSync(zkey));
const options = { mode: "sharded", threads: 1, ...PATIENT };
let server;

beforeAll(async () => {
  server = await serve({});
});
afterEach(() => groth16.release());
afterAll(() => server.close());

const prove = (key, more) => groth16.prove(key, first.wtns, { ...options, ...more });

/** Which of the two keys the proof was made with. */
async function keyOf(proving) {
  const { publicSignals, proof } = await proving;
  const verdicts = [first, second].map(({ verificationKey }) =>
    groth16.verify(verificationKey, publicSignals, proof),
  );
  return (await Promise.all(verdicts)).indexOf(true);
}

/** Each gives a source of the first key, and what puts the second in its place. */
const PLACES = {
  "a path": () => {
    const path = join(folder, "key.zkey");
    fs.writeFileSync(path, KEYS[0]);
    fs.utimesSync(path, 1, 1);
    const change = () => {
      fs.writeFileSync(path, KEYS[1]);
      fs.utimesSync(path, 1, 1);
    };
    return [path, change];
  },
  bytes: () => {
    const bytes = Buffer.from(KEYS[0]);
    return [bytes, () => bytes.set(KEYS[1])];
  },
  "a URL": () => {
    server.routes["/key"] = flaky(KEYS[0]);
    return [`${server.origin}/key`, () => Object.assign(server.routes, { "/key": flaky(KEYS[1]) })];
  },
};

test.each(Object.keys(PLACES))(
  "a key from %s is loaded once, and again when it has changed",
  async (name) => {
    const [[key, change], workers] = [PLACES[name](), watchWorkers()];
    const round = async () => [
      ...(await Promise.all([1, 2, 3].map(() => keyOf(prove(key))))),
      await keyOf(prove(key)),
    ];
    expect([await round(), workers.started.length]).toEqual([[0, 0, 0, 0], 1]);
    change();
    expect([await round(), workers.started.length]).toEqual([[1, 1, 1, 1], 2]);
    await groth16.release();
    await workers.allGone();
  },
);

test("a server that cannot tell whether its key has changed is asked for it again, unless it is pinned", async () => {
  const url = `${server.origin}/untagged`;
  for (const i of [0, 1]) {
    server.routes["/untagged"] = flaky(KEYS[i], { tag: null });
    expect(await keyOf(prove(url))).toBe(i);
  }
  server.routes["/untagged"] = flaky(KEYS[0], { tag: null });
  for (const _ of "123") expect(await keyOf(prove(url, { integrity: integrityOf(KEYS[0]) }))).toBe(0);
  expect(server.routes["/untagged"].log).toHaveLength(1);
});

test("another circuit, stream or option is never served by the kept prover", async () => {
  const { zkey, wasm, input } = circuit("product");
  const [path, other] = [join(folder, "circuit.wasm"), fs.readFileSync(first.wasm)];
  fs.copyFileSync(wasm, path);
  await groth16.fullProve(input, path, zkey, options);
  fs.writeFileSync(path, other);
  await expectRefusal(groth16.fullProve(first.input, path, zkey, options), "BAD_FILE");
  for (const i of [0, 1]) expect(await keyOf(prove(streamOf(KEYS[i])))).toBe(i);
  await prove(first.zkey);
  await expectRefusal(prove(first.zkey, { integrity: integrityOf(KEYS[1]) }), "BAD_FILE", /integrity/);
  await prove(first.zkey);
  await expectRefusal(prove(first.zkey, { verificationKey: second.verificationKey }), "BAD_FILE", /another/);
});

test("a loop that reuses one input proves each statement, on one engine", async () => {
  const { zkey, wasm } = circuit("product");
  const [input, workers] = [{ b: 10 }, watchWorkers()];
  const numbers = Array.from({ length: 30 }, (_, a) => a + 2);
  const proofs = numbers.map((a) => groth16.fullProve(Object.assign(input, { a }), wasm, zkey, options));
  expect((await Promise.all(proofs)).map(({ publicSignals }) => publicSignals)).toEqual(
    numbers.map((a) => [`${a}0`, `${a}`]),
  );
  expect(workers.started).toHaveLength(2);
});

test("a call that fails, is aborted or waits for its witness holds up no other", async () => {
  const controller = new AbortController();
  const slow = groth16.prove(first.zkey, streamOf(new Uint8Array(), { stall: true }), {
    ...options,
    signal: controller.signal,
  });
  const outcomes = [slow, groth16.prove(first.zkey, first.witness.with(1, 5n), options)].map(outcomeOf);
  expect(await keyOf(prove(first.zkey))).toBe(0);
  controller.abort("enough");
  expect(await Promise.all(outcomes)).toEqual(["enough", expect.objectContaining({ code: "BAD_WITNESS" })]);
  await expectRefusal(groth16.prove(first.zkey, fs.createReadStream(join(folder, "missing"))), "LOAD_FAILED");
  expect(
    await keyOf(prove({ type: "bigMem", data: [KEYS[1].subarray(0, 999), KEYS[1].subarray(999)] })),
  ).toBe(1);
});

test("the prover is freed after half a minute without a call", async () => {
  const workers = watchWorkers();
  const timers = vi.spyOn(globalThis, "setTimeout");
  onTestFinished(() => timers.mockRestore());
  await prove(first.zkey);
  const [expire] = timers.mock.calls.findLast(([, ms]) => ms === 30_000);
  expect(workers.alive.size).toBe(1);
  expire();
  await workers.allGone();
});

describe("a first proof is made while its key arrives", () => {
  const held = (bytes, count) => {
    const { promise, resolve } = Promise.withResolvers();
    async function* pieces() {
      yield bytes.subarray(0, -count);
      await promise;
      yield bytes.subarray(-count);
    }
    return { source: pieces(), release: resolve };
  };

  test.each(["zkey", "packed"])("the witness and the quotient wait for no more of a %s", async (kind) => {
    const key = kind === "packed" ? await packed(KEYS[0], { circuit: first.wasm }) : KEYS[0];
    const [{ source, release }, phases] = [held(key, 1000), []];
    const more = { ...options, integrity: integrityOf(key), onPhase: (name) => phases.push(name) };
    const proving = groth16.fullProve(first.input, kind === "packed" ? undefined : first.wasm, source, more);
    await expect.poll(() => phases, { timeout: 60_000 }).toEqual(["witness", "ntt"]);
    release();
    expect(await keyOf(proving)).toBe(0);
  });

  test("but is not returned before the hash has matched", async () => {
    // The last bytes are the contributions, which no proof needs.
    const [{ source, release }, phases] = [held(KEYS[0].with(-1, KEYS[0].at(-1) ^ 1), 1), []];
    const proving = prove(source, { integrity: integrityOf(KEYS[0]), onPhase: (name) => phases.push(name) });
    const refused = expectRefusal(proving, "BAD_FILE", /integrity/);
    await expect.poll(() => phases, { timeout: 60_000 }).toContain("ntt");
    release();
    await refused;
  });
});
