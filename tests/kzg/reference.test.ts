// The reference cases of c-kzg-4844.
import { readFileSync } from "node:fs";
import { brotliDecompressSync } from "node:zlib";
import { loadKzg } from "msm-wasm/kzg";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { vectorPath, vectors } from "../support/environment.ts";
import { backends, bytes, hex, refusalOf } from "./support.ts";

const functions = vectors
  ? JSON.parse(brotliDecompressSync(readFileSync(vectorPath("kzg4844", "cases.json.br"))))
  : {};
const camelCase = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
const deep = (convert) => (value) => (Array.isArray(value) ? value.map(deep(convert)) : convert(value));
const asBytes = deep((value) => (typeof value === "string" ? bytes(value) : value));
const asHex = deep((value) => (typeof value === "boolean" ? value : hex(value)));

describe.skipIf(!vectors).each(backends)("on %s", (backend) => {
  let kzg;
  beforeAll(async () => {
    kzg = await loadKzg({ backend });
  });
  afterAll(() => kzg.dispose());

  test("there are cases of all ten functions", () => {
    expect(Object.keys(functions)).toHaveLength(10);
    expect(kzg.info.backend).toBe(backend);
  });

  test.for(Object.keys(functions))("%s", (name) => {
    for (const [title, { input, output }] of Object.entries(functions[name])) {
      const call = () => kzg[camelCase(name)](...asBytes(Object.values(input)));
      if (output === null) expect(refusalOf(call).code, title).not.toBe("WORKER_FAILED");
      else expect(asHex(call()), title).toEqual(output);
    }
  });
});
