import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { build } from "esbuild";
import { beforeAll, expect, test } from "vitest";
import { scratchFolder } from "../cli/harness.ts";
import { full, fuzzSeed } from "../support/environment.ts";

const RUNS = full ? 100_000 : 700;
/** Left to itself, V8 lets its young generation grow to 192 MiB in a long run. */
const SMALL_HEAP = ["--max-old-space-size=64", "--max-semi-space-size=16"];
const PROCESS_MIB = 256;
const HANG_MS = full ? 900_000 : 280_000;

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
  { timeout: HANG_MS + 20_000 },
  async (target) => {
    const args = [...SMALL_HEAP, script, target, String(RUNS), String(fuzzSeed)];
    const { stdout } = await promisify(execFile)(process.execPath, args, { timeout: HANG_MS });
    const { accepted, refused, peakMib } = JSON.parse(stdout);
    expect(accepted).toBeGreaterThan(RUNS / 100);
    expect(refused).toBeGreaterThan(RUNS / 100);
    expect(peakMib).toBeLessThan(PROCESS_MIB);
  },
);
