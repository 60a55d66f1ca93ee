import { existsSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as ours from "msm-wasm";
import * as entry from "msm-wasm/groth16";
import * as snarkjs from "snarkjs";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { run } from "../../scripts/lib/process.mjs";
import { circuit } from "../circuits/index.ts";

const { curves, groth16, wtns, zKey } = ours;
const chain = circuit("chain");
const folder = mkdtempSync(join(tmpdir(), "msm-wasm-stand-in-"));
const bytesOf = (path) => new Uint8Array(readFileSync(path));

afterAll(async () => {
  rmSync(folder, { recursive: true });
  await groth16.release();
  await Promise.all([globalThis.curve_bn128?.terminate(), globalThis.curve_bls12381?.terminate()]);
});

test("every function of snarkjs is there, and those that we lack name accelerate", async () => {
  const present = /^(groth16\.|curves\.|wtns\.(calculate|exportJson)$|zKey\.exportVerificationKey$)/;
  for (const [namespace, functions] of Object.entries(snarkjs)) {
    const standIn = ours.default[namespace];
    expect(ours).toHaveProperty(namespace, standIn);
    for (const name of Object.keys(functions)) {
      expect(standIn[name], `${namespace}.${name}`).toBeTypeOf("function");
      if (present.test(`${namespace}.${name}`)) continue;
      await expect(standIn[name]()).rejects.toMatchObject({
        code: "UNSUPPORTED",
        message: expect.stringMatching(`${namespace}.${name}.*accelerate`),
      });
    }
  }
});

test.for(["bn254", "bls12-381"])("a witness on %s is circom's, in each form of output", async (curve) => {
  const { input, wasm, wtns: expected, witness } = circuit("chain", curve);
  const [path, fileName] = ["path", "file"].map((name) => join(folder, `${curve}.${name}`));
  const [mem, bigMem] = [{ type: "mem" }, { type: "bigMem" }];
  for (const output of [path, { type: "file", fileName }, mem, bigMem]) {
    await wtns.calculate(input, wasm, output);
    expect(await wtns.exportJson(output)).toEqual(witness);
    expect(await snarkjs.wtns.exportJson(output)).toEqual(witness);
  }
  for (const bytes of [bytesOf(path), bytesOf(fileName), mem.data]) expect(bytes).toEqual(bytesOf(expected));
  if (process.platform !== "win32") expect(statSync(path).mode & 0o077).toBe(0);
});

test("a circuit that has changed on disk is read anew", async () => {
  const [path, output] = [join(folder, "changing.wasm"), { type: "mem" }];
  for (const { wasm, input, witness } of [circuit("product"), circuit("all-private"), chain]) {
    writeFileSync(path, readFileSync(wasm));
    await wtns.calculate(input, path, output, { sanityCheck: true });
    expect(await wtns.exportJson(output)).toEqual(witness);
  }
});

test("a refused call leaves the output as it was", async () => {
  const path = join(folder, "kept.wtns");
  const refusal = async (...args) => (await wtns.calculate(...args).catch((error) => error)).code;
  expect(await refusal({ salt: 1 }, chain.wasm, path)).toBe("BAD_INPUT");
  expect(existsSync(path)).toBe(false);
  expect(await refusal(chain.input, undefined, path)).toBe("BAD_OPTION");
  expect(await refusal(chain.input, chain.wasm, new Uint8Array())).toBe("BAD_OPTION");
  expect(await refusal(chain.input, chain.wasm, join(path, "below"))).toBe("BAD_FILE");
  expect(await refusal(chain.input, chain.zkey, path)).toBe("BAD_FILE");
});

test.for(["bn254", "bls12-381"])("the verification key on %s is snarkjs's", async (curve) => {
  const { zkey } = circuit("chain", curve);
  const expected = await snarkjs.zKey.exportVerificationKey(zkey);
  const packed = await new Response(await entry.packKey(zkey)).bytes();
  for (const key of [zkey, { type: "mem", data: bytesOf(zkey) }, packed]) {
    expect(JSON.stringify(await zKey.exportVerificationKey(key, console))).toBe(JSON.stringify(expected));
  }
});

test("a key of another protocol is unsupported, and another file is refused", async () => {
  const key = bytesOf(chain.zkey);
  // The protocol's id is all of the first section.
  key[24] = 2;
  await expect(zKey.exportVerificationKey(key)).rejects.toMatchObject({ code: "UNSUPPORTED" });
  await expect(zKey.exportVerificationKey(chain.wtns)).rejects.toMatchObject({ code: "BAD_FILE" });
});

test("both entries share one kept prover, which ending a curve frees", async () => {
  await groth16.release();
  const located = [];
  const options = { mode: "inline", locateWasm: (file) => void located.push(file) };
  const prove = (api) => api.prove(chain.zkey, chain.wtns, undefined, options);
  await prove(groth16);
  await prove(entry.groth16);
  expect(located).toHaveLength(1);
  await (await curves.getCurveFromName("bn128")).terminate();
  await prove(entry.groth16);
  expect(located).toHaveLength(2);
});

test("a curve has snarkjs's name and primes, and no arithmetic", async () => {
  const { name, q, r } = await snarkjs.curves.getCurveFromName("bn128", { singleThread: true });
  for (const found of [curves.getCurveFromName("BN254"), curves.getCurveFromQ(q), curves.getCurveFromR(r)]) {
    const curve = await found;
    expect([curve.name, curve.q, curve.r]).toEqual([name, q, r]);
    expect(() => curve.G1).toThrow("accelerate");
  }
  await expect(curves.getCurveFromName("pallas")).rejects.toMatchObject({ code: "BAD_OPTION" });
});

test.for([
  ["alone", "", "await globalThis.curve_bn128.terminate();"],
  ["before ffjavascript", "", "const ff = await import('ffjavascript');"],
  ["after ffjavascript", "const ff = await import('ffjavascript');", ""],
])("a program that uses the global curve %s runs to its end", async ([, before, after]) => {
  const program = `${before}
    const { groth16 } = await import("msm-wasm");
    await groth16.prove(...${JSON.stringify([chain.zkey, chain.wtns])});
    ${after}
    if (typeof ff === "object") console.assert((await ff.buildBn128()).G1.g);
    await globalThis.curve_bn128.terminate();
    console.log("Ended");`;
  expect(await run([process.execPath, "--input-type=module", "-e", program])).toBe("Ended\n");
});

let copies = 0;
const inline = {
  mode: "inline",
  locateWasm: (file) => readFileSync(new URL(`../../dist/wasm/${file}`, import.meta.url)),
};

/** The entry for browsers, before it has loaded the prover. */
async function unloaded() {
  const api = await import(`${new URL("../../dist/browser/index.js", import.meta.url)}?${copies++}`);
  onTestFinished(() => api.groth16.release());
  return api;
}

test.for([
  ["in Node", async () => ours],
  ["in a page that has yet to load the prover", unloaded],
])("arguments are captured %s", async ([, load]) => {
  const { publicSignals, verificationKey, witness } = chain;
  const zkey = bytesOf(chain.zkey);
  const spoil = (value) => {
    if (value instanceof Uint8Array) value.fill(7);
    for (const [key, member] of ArrayBuffer.isView(value) ? [] : Object.entries(value)) {
      if (typeof member === "object") spoil(member);
      value[key] = "7";
    }
  };
  const spoiling = async (call, ...args) => {
    const result = call(await load(), ...args);
    args.forEach(spoil);
    return result;
  };
  class Integer {
    digits = "5";
    toString() {
      return this.digits;
    }
  }
  const given = () => [
    { ...circuit("chain").input, salt: new Integer() },
    bytesOf(chain.wasm),
    { ...inline },
  ];

  const proved = await spoiling(
    (api, input, wasm, options) => api.groth16.fullProve(input, wasm, zkey, undefined, undefined, options),
    ...given(),
  );
  expect(proved.publicSignals).toEqual(publicSignals);

  const output = { type: "mem" };
  await spoiling((api, input, wasm, options) => api.wtns.calculate(input, wasm, output, options), ...given());
  expect(output.data).toEqual(bytesOf(chain.wtns));
  expect(await spoiling((api, file) => api.wtns.exportJson(file), structuredClone(output))).toEqual(witness);

  const prove = (api, file) => api.groth16.prove(zkey, file, undefined, inline);
  expect((await spoiling(prove, output)).publicSignals).toEqual(publicSignals);

  const logger = { lines: [], info: (line) => logger.lines.push(line) };
  const verify = (api, ...args) => api.groth16.verify(...args, logger, inline);
  expect(await spoiling(verify, verificationKey, proved.publicSignals, proved.proof)).toBe(true);
  expect(logger.lines).toEqual(["OK!"]);
});

test("a page's first call takes an input with buses", async () => {
  const { input, wasm, wtns: expected } = circuit("buses");
  const output = { type: "mem" };
  await (await unloaded()).wtns.calculate(input, bytesOf(wasm), output, inline);
  expect(output.data).toEqual(bytesOf(expected));
});
