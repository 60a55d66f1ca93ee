// A ceremony's calls one by one, against stock snarkjs.
import { BigBuffer } from "ffjavascript";
import { createEngine } from "msm-wasm/bn254";
import { accelerate } from "msm-wasm/snarkjs";
import { generatePoints, stopWiping } from "msm-wasm/testing";
import * as snarkjs from "snarkjs";
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { MsmError } from "../../js/errors.ts";
import { progression, scale } from "../../js/snarkjs/batches.ts";
import { intercept } from "../../js/snarkjs/intercept.ts";
import { RenewingEngine } from "../../js/snarkjs/renewing.ts";
import { EngineServer } from "../../js/snarkjs/server.ts";
import { interceptMemories, PATIENT } from "../engine/support.ts";
import { range, snarkjsPoints } from "../files/samples.ts";
import { full } from "../support/environment.ts";
import { newCurve, stockAndPatched } from "./curves.ts";
import { badPoints } from "./damage.ts";

const LOGS = [3, 0, 5, 5, -5, 0, 7, 1];
const format = "snarkjs";

afterEach(() => vi.restoreAllMocks());

describe.each(full ? ["bn254", "bls12-381"] : ["bls12-381"])("on %s", (name) => {
  let stock, patched, boost;
  beforeAll(async () => {
    ({ stock, patched, boost } = await stockAndPatched(
      name,
      full ? { mode: "sharded", threads: 3 } : { mode: "inline" },
    ));
  });
  afterAll(() => boost.dispose());

  describe.each(["G1", "G2"])("%s", (group) => {
    const pointsOf = (logs) => new Uint8Array(snarkjsPoints(name, group.toLowerCase(), logs));
    const points = pointsOf(LOGS);
    const CALLS = {
      batchApplyKey: (G, given, ...types) => G.batchApplyKey(given, -2, stock.Fr.w[20], ...types),
      fft: (G, ...args) => G.fft(...args),
      ifft: (G, ...args) => G.ifft(...args),
      lagrangeEvaluations: (G, ...args) => G.lagrangeEvaluations(...args),
    };

    async function expectStock(call, { batches = 0, bypassed = 0 }) {
      const after = [boost.batches + batches, boost.bypassed + bypassed];
      expect(await call(patched[group])).toEqual(await call(stock[group]));
      expect([boost.batches, boost.bypassed]).toEqual(after);
    }

    describe.each(Object.entries(CALLS))("%s", (_, call) => {
      test("gives snarkjs's bytes, and leaves its input alone", async () => {
        const paged = new BigBuffer(points.length);
        paged.set(points);
        await expectStock(async (G) => (await call(G, paged)).slice(0), { batches: 1 });
        for (const logs of [[4], [0], [0, 0], [2, 2], [1, -1, 1, -1]])
          await expectStock((G) => call(G, pointsOf(logs)), { batches: 1 });
        expect(paged.slice(0)).toEqual(pointsOf(LOGS));
      });

      test("takes and gives Jacobian points", async () => {
        const doubled = LOGS.map((log) => stock[group].double(pointsOf([log])));
        const jacobian = new Uint8Array(Buffer.concat(doubled));
        await expectStock((G) => call(G, jacobian, "jacobian", "affine"), { batches: 1 });
        await expectStock(async (G) => G.batchToAffine(await call(G, points, "affine", "jacobian")), {
          batches: 1,
        });
      });

      test("leaves a bad point to snarkjs", async () => {
        vi.spyOn(console, "warn").mockImplementation(() => {});
        for (const bad of Object.values(badPoints(name, group.toLowerCase()))) {
          const damaged = pointsOf([1, 2]);
          damaged.set(bad, bad.length);
          await expectStock((G) => call(G, damaged), { bypassed: 1 });
        }
      });
    });

    test("a key may be zero, and there may be no points", async () => {
      await expectStock((G) => G.batchApplyKey(points, 0, 5), { batches: 1 });
      await expectStock((G) => G.batchApplyKey(points, 5, 0), { batches: 1 });
      await expectStock((G) => G.batchApplyKey(new Uint8Array(), 5, 7), {});
    });

    test("a list, a broken record and a length that has no root are snarkjs's", async () => {
      vi.spyOn(console, "warn").mockImplementation(() => {});
      await expectStock((G) => G.fft([pointsOf([1]), pointsOf([2])]), { bypassed: 1 });
      await expectStock((G) => G.batchApplyKey(points.slice(0, -1), 5, 7), { bypassed: 1 });
      await expectStock((G) => G.ifft(pointsOf([1, 2, 3])).catch(String), { bypassed: 1 });
    });
  });
});

test.each([
  ["curve", "off the curve", "NOT_ON_CURVE"],
  ["subgroup", "outside the subgroup", "NOT_IN_SUBGROUP"],
])("validate: %s refuses a point %s", async (validate, fault, code) => {
  await using _boost = await accelerate(snarkjs, { mode: "inline", validate });
  const { G2 } = await newCurve("bn254");
  const bad = badPoints("bn254", "g2")[fault];
  await expect(G2.batchApplyKey(bad, 5, 7)).rejects.toMatchObject({ code });
  await expect(G2.ifft(bad)).rejects.toMatchObject({ code });
});

test("a key goes on from part to part where memory is short", async () => {
  await using engine = await createEngine({ mode: "inline" });
  const { Fr } = await newCurve("bn254");
  const points = await generatePoints(engine.g1, { n: 601, format });
  const cramped = {
    scale: (part, factors, options) =>
      factors.length > 200
        ? Promise.reject(new MsmError("OUT_OF_MEMORY", "no room"))
        : engine.g1.scale(part, factors, options),
  };
  const factors = await progression(engine.fr, Fr.e(5), Fr.e(7), 601);
  const expected = range(601).map((i) => (5n * 7n ** BigInt(i)) % engine.fr.order);
  expect(await scale(cramped, points, factors, "curve")).toEqual(
    await engine.g1.scale(points, expected, { format }),
  );
});

describe("a contribution's secret", () => {
  /** snarkjs's curve, served by an engine that the test can see into. */
  async function start(mode, spy = (engine) => engine) {
    const memories = interceptMemories();
    const engine = await createEngine({ mode, threads: 2, ...PATIENT });
    onTestFinished(engine.dispose);
    const server = new EngineServer("bn254", new RenewingEngine(spy(engine), expect.unreachable), undefined);
    onTestFinished(intercept(server, await newCurve("bn254")));
    const { G1, Fr } = await newCurve("bn254");
    const points = await generatePoints(engine.g1, { n: 64, format });
    return { engine, memory: memories[0], G1, Fr, points, secrets: [Fr.e(3n ** 150n), Fr.e(5n ** 100n)] };
  }

  test.each(["shared", "inline"])("stays in the %s engine only if wiping is off", async (mode) => {
    vi.spyOn(console, "warn").mockImplementation(() => {});
    const { engine, memory, G1, Fr, points, secrets } = await start(mode);
    const factors = range(64).map((i) => Fr.mul(secrets[0], Fr.exp(secrets[1], i)));
    const forms = [secrets[1], ...factors].flatMap((each) => [each, Fr.fromMontgomery(each)]);
    const foundAfter = async (given) => {
      await G1.batchApplyKey(given, ...secrets);
      await engine.memoryUsed();
      return forms.filter((form) => Buffer.from(memory.buffer).includes(form)).length;
    };
    expect(await foundAfter(points)).toBe(0);
    expect(await foundAfter(points.with(0, points[0] ^ 1))).toBe(0);
    await stopWiping(engine, "heap");
    expect(await foundAfter(points)).toBeGreaterThan(0);
  });

  test("is wiped from our bytes, and is left to snarkjs as it was", async () => {
    const seen = [];
    const { G1, points, secrets } = await start("inline", (engine) => {
      const vector = (bytes, options) => seen.push(bytes, bytes.slice()) && engine.fr.vector(bytes, options);
      return { ...engine, fr: { vector } };
    });
    const before = Buffer.concat(secrets);
    await G1.batchApplyKey(points, ...secrets);
    const [ours, asGiven] = seen;
    expect([Buffer.from(asGiven).includes(before), ours.some(Boolean)]).toEqual([true, false]);
    expect(Buffer.concat(secrets)).toEqual(before);
  });
});
