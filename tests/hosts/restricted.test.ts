import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { circuit } from "../circuits/index.ts";
import { expectRefusal } from "../engine/support.ts";
import { entryOnHost, globalsNamed, REQUIRED, wasmBytes } from "./support.ts";

const bare = globalsNamed([...REQUIRED, "crypto"]);
const SIMD = "bn254.simd.unshared.wasm";
const FMA = "bn254.fma.unshared.wasm";
const modules = Object.fromEntries(
  [SIMD, FMA].map((file) => [file, new WebAssembly.Module(wasmBytes(file))]),
);
const withModule = { backend: "simd", locateWasm: () => modules[SIMD] };

/** G + G, from the test vectors of EIP-196. */
const TWICE_G = 0x030644e72e131a029b85045b68181585d97816a916871ca8d3c208c16d87cfd3n;

async function expectWorking({ createEngine }, options) {
  const engine = await createEngine(options);
  const { x } = await engine.g1.msm([{ x: 1n, y: 2n }], [2n], { format: "bigint" });
  expect(x).toBe(TWICE_G);
  await engine.dispose();
  return engine.info;
}

describe("a host that compiles nothing at run time", () => {
  const entry = entryOnHost(bare, { compiles: false });

  test.each(["simd", "fma"])("works with its module for the %s backend", async (backend) => {
    const file = `bn254.${backend}.unshared.wasm`;
    for (const options of [
      { backend, mode: "inline", locateWasm: () => modules[file] },
      { locateWasm: () => modules[file] },
      { locateWasm: (name) => (name === file ? modules[file] : undefined) },
    ]) {
      expect(await expectWorking(entry, options)).toMatchObject({ backend, mode: "inline" });
    }
  });

  test("proves from an input, given the circuit's module too", async () => {
    const { createProver } = entryOnHost(bare, { entry: "groth16", compiles: false });
    const { zkey, wasm, input, publicSignals } = circuit("product");
    const [key, bytes] = [readFileSync(zkey), readFileSync(wasm)];
    await expectRefusal(
      createProver(key, { ...withModule, circuit: bytes }),
      "UNSUPPORTED",
      /give circuit a/,
    );
    const prover = await createProver(key, { ...withModule, circuit: new WebAssembly.Module(bytes) });
    expect([...(await prover.fullProve(input)).publicSignals]).toEqual(publicSignals);
    await prover.dispose();
  });

  test.each([undefined, () => undefined, wasmBytes])("is told to pass a module (%#)", (locateWasm) =>
    expectRefusal(entry.createEngine({ locateWasm }), "UNSUPPORTED", /wasm-unsafe-eval.*WebAssembly\.Module/),
  );
});

describe("globals", () => {
  test("but for a few are done without", async () => {
    const prelude =
      "for (const name of ['SharedArrayBuffer', 'Atomics', 'FinalizationRegistry', 'WeakRef', 'console']) delete globalThis[name];";
    const entry = entryOnHost(bare, { prelude });
    await expectWorking(entry, { locateWasm: wasmBytes });
  });

  test("crypto is named by the subgroup check, which alone needs it", async () => {
    const { g1 } = await entryOnHost(globalsNamed(REQUIRED)).createEngine(withModule);
    const sum = (validate) => g1.msm([{ x: 1n, y: 2n }], [2n], { format: "bigint", validate });
    await expectRefusal(sum("subgroup"), "UNSUPPORTED", /crypto\.getRandomValues/);
    expect((await sum("curve")).x).toBe(TWICE_G);
  });

  test.each(["WebAssembly", ...REQUIRED])("%s is named if it is missing", (name) => {
    const entry = entryOnHost(bare, { prelude: `delete globalThis.${name}` });
    return expectRefusal(entry.createEngine(withModule), "UNSUPPORTED", new RegExp(`lacks ${name}\\.`));
  });

  test("an AbortController from before throwIfAborted is named", () => {
    const prelude = "AbortController = class { signal = { aborted: false } }";
    return expectRefusal(
      entryOnHost(bare, { prelude }).createEngine(withModule),
      "UNSUPPORTED",
      /throwIfAborted/,
    );
  });

  test("URL and fetch are named only where the wasm must be downloaded", async () => {
    const options = { locateWasm: (file) => `https://example.invalid/${file}` };
    await expectRefusal(entryOnHost(bare).createEngine(), "UNSUPPORTED", /lacks URL.*locateWasm/);
    await expectRefusal(entryOnHost(bare).createEngine(options), "UNSUPPORTED", /lacks URL/);
    await expectRefusal(
      entryOnHost({ ...bare, URL }).createEngine(options),
      "UNSUPPORTED",
      /lacks fetch.*locateWasm/,
    );
  });

  test("a polyfill of fetch serves, with or without a native Response beside it", async () => {
    const fetch = async (url) => ({
      ok: true,
      headers: new Map([["content-type", "application/wasm"]]),
      arrayBuffer: async () => new Uint8Array(wasmBytes(url.split("/").at(-1))).buffer,
    });
    for (const more of [{}, { Response }]) {
      const options = { backend: "simd", locateWasm: (file) => `https://example.invalid/${file}` };
      await expectWorking(entryOnHost({ ...bare, URL, fetch, ...more }), options);
    }
  });
});

const MAC = "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/605.1.15 (KHTML, like Gecko)";
const SAFARI = `${MAC} Version/26.2 Safari/605.1.15`;
const LINUX =
  "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36";

// A worker's navigator has no maxTouchPoints.
test.each([
  ["an iPhone", 1, { userAgent: "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) Mobile/15E148" }],
  ["an Android tablet", 1, { userAgent: LINUX.replace("X11; Linux x86_64", "Linux; Android 10; K") }],
  ["an iPad", 1, { userAgent: SAFARI, maxTouchPoints: 5 }],
  ["a worker of Safari, which may be an iPad's", 1, { userAgent: SAFARI }],
  ["a worker of Chrome on an iPad", 1, { userAgent: `${MAC} CriOS/140 Version/11.1.1 Safari/605.1.15` }],
  ["a tablet that asks for desktop sites", 1, { userAgent: LINUX, maxTouchPoints: 5 }],
  ["a worker of that tablet", 1, { userAgent: LINUX, platform: "Linux armv81", deviceMemory: 8 }],
  [
    "a worker of one that hides its processor",
    1,
    { userAgent: LINUX, platform: "Linux x86_64", deviceMemory: 4 },
  ],
  ["Safari on a Mac", 4, { userAgent: SAFARI, maxTouchPoints: 0 }],
  ["a worker of Chrome on a Mac", 4, { userAgent: `${MAC} Chrome/140.0.0.0 Safari/537.36` }],
  ["a worker on a Linux desktop", 4, { userAgent: LINUX, platform: "Linux x86_64", deviceMemory: 8 }],
  [
    "Windows with a touch screen",
    4,
    { userAgent: "Mozilla/5.0 (Windows NT 10.0; Win64; x64)", maxTouchPoints: 10 },
  ],
])("%s gets %d GiB", async (_, gibibytes, navigator) => {
  const engine = await entryOnHost({ ...bare, navigator }).createEngine(withModule);
  expect(engine.info.maxMemory / 2 ** 30).toBeCloseTo(gibibytes, 3);
  await engine.dispose();
});
