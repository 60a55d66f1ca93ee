import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { createEngine } from "msm-wasm/bn254";
import { readPtau, readWtns, readZkey } from "msm-wasm/files";
import { describe, expect, test } from "vitest";
import { serve } from "../../tooling/server.ts";
import { scratchFolder } from "../cli/harness.ts";
import {
  container,
  le,
  orderOf,
  point,
  ptau,
  ptauSections,
  range,
  snarkjsPoints,
  u32,
  wtns,
  ZKEY_LOGS,
  zkey,
  zkeySections,
} from "./samples.ts";

const folder = scratchFolder();
const contentOf = async (section) => Buffer.from(await new Blob([section]).arrayBuffer());
const failure = (code, cause) => ({ name: "MsmError", code, message: expect.stringMatching(cause) });

describe.each(["bn254", "bls12-381"])("on %s", (curve) => {
  test("a Groth16 key gives its five sections, in whatever order they lie", async () => {
    const key = await readZkey(container("zkey", zkeySections(curve).reverse()));
    expect(key).toMatchObject({
      curve,
      format: "snarkjs",
      protocol: "groth16",
      nVars: 4,
      nPublic: 1,
      domainSize: 2,
    });
    for (const [name, logs] of Object.entries(ZKEY_LOGS)) {
      expect(await contentOf(key.points[name])).toEqual(
        snarkjsPoints(curve, name === "b2" ? "g2" : "g1", logs),
      );
    }
  });

  test("a ptau gives its powers and each Lagrange basis", async () => {
    const file = await readPtau(ptau(curve));
    expect(file).toMatchObject({ curve, format: "snarkjs", power: 1, prepared: true });
    expect(await contentOf(file.points.tauG1)).toEqual(snarkjsPoints(curve, "g1", [20, 21, 22]));
    expect(await contentOf(file.points.betaTauG1)).toEqual(snarkjsPoints(curve, "g1", [50, 51]));
    expect(await contentOf(file.lagrange("tauG1", 1))).toEqual(snarkjsPoints(curve, "g1", [120]));
    expect(await contentOf(file.lagrange("tauG2", 2))).toEqual(snarkjsPoints(curve, "g2", [131, 132]));
    expect(await contentOf(file.lagrange("alphaTauG1", 2))).toEqual(snarkjsPoints(curve, "g1", [141, 142]));
  });
});

test.each(["bn254", "bls12-381", "bls12-377", "pallas", "vesta"])(
  "a witness names the curve %s",
  async (curve) => {
    const witness = await readWtns(wtns(orderOf(curve), [1, 258]));
    expect(witness).toMatchObject({ curve, scalarFormat: "le" });
    expect(await contentOf(witness.scalars)).toEqual(Buffer.concat([le(1, 32), le(258, 32)]));
  },
);

test("every kind of source gives sections that load, more than once", async () => {
  const bytes = zkey();
  const path = join(folder, "a key.zkey");
  writeFileSync(path, bytes);
  const server = await serve({ routes: { "/key": bytes } });
  const engine = await createEngine({ mode: "inline" });
  const unaligned = Buffer.concat([Buffer.alloc(3), bytes]).subarray(3);
  const sources = [unaligned, new Uint8Array(bytes).buffer, new Blob([bytes]), new Response(bytes), path];
  for (const source of [...sources, pathToFileURL(path), new URL("/key", server.origin)]) {
    const { format, points } = await readZkey(source);
    for (const factor of [1n, 3n]) {
      const sum = await engine.g1.msm(points.h, [factor, 2n], { format, output: "bigint" });
      expect(sum).toEqual(point("bn254/g1", "bigint", 15n * factor + 32n));
    }
  }
  await expect(readZkey(new URL("/gone", server.origin))).rejects.toMatchObject(
    failure("LOAD_FAILED", /404/),
  );
  await Promise.all([engine.dispose(), server.close()]);
});

test("of a Blob, only headers are read", async () => {
  const bytes = container("zkey", [[4, Buffer.alloc(100_000)], ...zkeySections("bn254")]);
  let read = 0;
  class Watched extends Blob {
    slice(start, end) {
      return new Watched([super.slice(start, end)]);
    }
    arrayBuffer() {
      read += this.size;
      return super.arrayBuffer();
    }
  }
  await readZkey(new Watched([bytes]));
  expect(read).toBeGreaterThan(0);
  expect(read).toBeLessThan(300);
});

test("a section is a Blob only where the source was one", async () => {
  const path = join(folder, "kinds.zkey");
  writeFileSync(path, zkey());
  const expected = snarkjsPoints("bn254", "g1", ZKEY_LOGS.h);
  expect((await readZkey(new Blob([zkey()]))).points.h).toBeInstanceOf(Blob);
  for (const source of [path, new Response(zkey())]) {
    const { h } = (await readZkey(source)).points;
    expect(h).not.toBeInstanceOf(Blob);
    expect(h.size).toBe(expected.length);
    for (const bytes of [
      h.bytes(),
      h.arrayBuffer(),
      new Response(h.stream()).bytes(),
      new Response(h).bytes(),
    ]) {
      expect(Buffer.from(await bytes)).toEqual(expected);
    }
    for (const edges of [[], [1.5], [-3, -1], [9, 2], [Number.NaN, 999], [-999, 4]]) {
      const part = expected.subarray(...edges);
      expect(await h.slice(...edges).text()).toBe(new TextDecoder().decode(part));
    }
  }
});

describe("a damaged file is BAD_FILE, with the cause", () => {
  const sections = zkeySections("bn254");
  const replacing = (id, ...body) =>
    container("zkey", [[id, ...body], ...sections.filter(([other]) => other !== id)]);
  const patched = (offset, patch) => zkey().fill(patch, offset, offset + patch.length);
  const header = sections[1].slice(1);

  test.each([
    ["empty", Buffer.alloc(0), /it is empty/],
    ["another kind", ptau(), /it is a ptau file/],
    ["gzipped", gzipSync(zkey()), /gzipped/],
    ["an error page", Buffer.from("<!doctype html><title>404</title>"), /web page/],
    ["an LFS pointer", Buffer.from("version https://git-lfs"), /git lfs pull/],
    ["newer", patched(4, u32(3)), /version 3/],
    ["too many sections", patched(8, u32(2 ** 32 - 1)), /claims 4294967295 sections/],
    ["a huge section", patched(16, le(2n ** 64n - 1n, 8)), /claims 18446744073709551615 bytes/],
    ["an unknown protocol", replacing(1, u32(7)), /protocol 7/],
    ["a huge field", replacing(2, u32(2 ** 32 - 1), ...header.slice(1)), /header .* damaged/],
    ["an unknown field", replacing(2, u32(32), le(97, 32), ...header.slice(2)), /base field 0x61/],
    ["mixed fields", replacing(2, ...header.with(3, le(orderOf("bls12-381"), 32))), /different curves/],
    ["more public wires than wires", replacing(2, ...header.with(5, u32(9))), /section 8/],
    ["a short section", replacing(9, Buffer.alloc(64)), /section 9 \(h\) has 64 bytes.* 2 items/],
    ["a missing section", container("zkey", sections.slice(0, -1)), /section 9 \(h\) is missing/],
    ["a repeated section", container("zkey", [...sections, sections[2]]), /section 5 .* more than once/],
  ])("%s", async (_, bytes, cause) => {
    await expect(readZkey(bytes)).rejects.toMatchObject(failure("BAD_FILE", cause));
  });

  test("cut at any length", async () => {
    for (const [read, bytes] of [
      [readZkey, zkey()],
      [readPtau, ptau()],
      [readWtns, wtns(orderOf("bn254"), [1, 2])],
    ]) {
      for (const length of range(bytes.length - 4, 4)) {
        await expect(read(bytes.subarray(0, length))).rejects.toMatchObject(failure("BAD_FILE", /cut short/));
      }
    }
  });

  test("a witness over another prime", async () => {
    await expect(readWtns(wtns(101, [1]))).rejects.toMatchObject(failure("BAD_FILE", /scalar field 0x65/));
  });
});

test("a Lagrange basis that the file lacks is refused", async () => {
  const { lagrange } = await readPtau(ptau());
  for (const n of [0, 3, 4, 0.5, Number.NaN])
    expect(() => lagrange("tauG1", n)).toThrow(/power of two up to 2\.$/);
  expect(() => lagrange("toString", 1)).toThrow(/use one of tauG1, tauG2/);
  const unprepared = await readPtau(container("ptau", ptauSections().slice(0, 5)));
  expect(() => unprepared.lagrange("tauG1", 1)).toThrow(/prepare phase2/);
});

test("a source that cannot be read says why", async () => {
  await expect(readZkey(join(folder, "absent"))).rejects.toMatchObject(
    failure("LOAD_FAILED", /no such file/),
  );
  await expect(readZkey(folder)).rejects.toMatchObject(failure("LOAD_FAILED", /not a regular file/));
  await expect(readZkey(zkey(), { integrity: "sha256-" })).rejects.toMatchObject(
    failure("BAD_OPTION", /integrity/),
  );
  await expect(readZkey(new ReadableStream(), { signal: AbortSignal.timeout(1) })).rejects.toThrow(/timeout/);
  await expect(readZkey(42)).rejects.toMatchObject(failure("BAD_OPTION", /must be a Uint8Array/));
});
