import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { build } from "esbuild";
import { beforeAll, expect, test } from "vitest";
import { scratchFolder } from "../cli/harness.ts";
import { full, fuzzSeed } from "../support/environment.ts";

const RUNS = full ? 100_000 : 700;
const HEAP_MIB = 64;
const PROCESS_MIB = 256;

const script = join(scratchFolder(), "fuzzer.mjs");

beforeAll(() =>
  build({
    entryPoints: [join(import.meta.dirname, "fuzzer.ts")],
    outfile: script,
    bundle: true,
    platform: "node",
    format: "esm",
  }),
);

test.each(["zkey", "key", "halo2", "ptau", "wtns", "kzg", "scalars", "points", "coordinates"])(
  "damaged %s input is read soundly or refused, in little memory",
  async (target) => {
    const args = [`--max-old-space-size=${HEAP_MIB}`, script, target, String(RUNS), String(fuzzSeed)];
    const { stdout } = await promisify(execFile)(process.execPath, args, { timeout: 280_000 });
    const { accepted, refused, peakMib } = JSON.parse(stdout);
    expect(accepted).toBeGreaterThan(RUNS / 100);
    expect(refused).toBeGreaterThan(RUNS / 100);
    expect(peakMib).toBeLessThan(PROCESS_MIB);
  },
);
