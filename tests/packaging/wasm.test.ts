import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import loadWabt from "wabt";
import { KZG_SETUP } from "../../scripts/lib/wasm-builds.mjs";
import { builds } from "../support/builds.ts";
import { root } from "../support/environment.ts";

/** The largest module had 190 KB when it did only MSMs. `npm run bench -- downloads` compares whole apps. */
const MAX_GZIPPED_BYTES = 225_000;

const wabt = await loadWabt();

/** What every engine has had since Safari 15. */
const BASELINE = {
  mutable_globals: true,
  sat_float_to_int: true,
  sign_extension: true,
  multi_value: true,
  bulk_memory: true,
  reference_types: true,
};

function isValid(bytes, features) {
  let module;
  try {
    module = wabt.readWasm(bytes, { ...BASELINE, ...features });
    module.validate({ ...BASELINE, ...features });
    return true;
  } catch {
    return false;
  } finally {
    module?.destroy();
  }
}

describe.each(builds.filter((build) => build !== KZG_SETUP))("$name", ({ name, backend, memory }) => {
  const bytes = readFileSync(join(root, "dist", "wasm", `${name}.wasm`));
  const shared = memory === "shared";

  test("is at most 225 KB gzipped", () => {
    expect(gzipSync(bytes).length).toBeLessThanOrEqual(MAX_GZIPPED_BYTES);
  });

  // Neither wabt nor Node knows wide arithmetic.
  if (backend === "wide") return;

  test("needs the wasm features of its backend and memory, and no others", () => {
    const features = { simd: backend !== "portable", relaxed_simd: backend === "fma", threads: shared };
    expect(isValid(bytes, features)).toBe(true);
    for (const feature of Object.keys(features).filter((feature) => features[feature])) {
      expect(isValid(bytes, { ...features, [feature]: false }), `without ${feature}`).toBe(false);
    }
  });

  test("has no two imports of one name", () => {
    const names = WebAssembly.Module.imports(new WebAssembly.Module(bytes)).map(({ name }) => name);
    expect(new Set(names).size).toBe(names.length);
  });

  test(`imports a memory that is ${memory}`, () => {
    const module = new WebAssembly.Module(bytes);
    const link = (shared) => {
      const given = new WebAssembly.Memory({ initial: 256, maximum: 256, shared });
      const imports = {};
      for (const { module: from, name, kind } of WebAssembly.Module.imports(module)) {
        imports[from] = { ...imports[from], [name]: kind === "memory" ? given : () => {} };
      }
      return new WebAssembly.Instance(module, imports);
    };
    expect(() => link(shared)).not.toThrow();
    expect(() => link(!shared)).toThrow(WebAssembly.LinkError);
  });
});
