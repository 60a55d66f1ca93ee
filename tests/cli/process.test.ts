import { once } from "node:events";
import { readdirSync } from "node:fs";
import { afterEach, describe, expect, test, vi } from "vitest";
import { clearProgress, progressBar } from "../../js/cli/progress.ts";
import { points } from "../files/samples.ts";
import { full } from "../support/environment.ts";
import { commandLine, inFull, printed } from "./harness.ts";
import { manifest } from "./path.ts";

const { cli, start, write, folder } = commandLine();
const COMMANDS = ["run", "prove", "verify", "convert", "precompute", "inspect", "gen", "bench", "selftest"];
const source = "--curve bn254 --format gnark --points many.bin";

write({ "many.bin": Buffer.alloc(2 ** 22, points("bn254/g1", "gnark", [1, 2, 3, 4])) });

describe.concurrent("usage", () => {
  test("--version", async () => {
    expect(await cli("--version")).toMatchObject(printed(manifest.version));
  });

  // In the quick run, the test of the package's surface pins the flags.
  test.skipIf(!full)(
    "the commands and their flags are pinned, and each help has examples",
    async ({ expect }) => {
      const flags = {};
      const overview = await cli("--help");
      for (const command of COMMANDS) {
        expect(overview.stdout).toContain(`\n  ${command} `);
        const { status, stdout } = await cli(`${command} --help`);
        expect(status).toBe(0);
        expect(stdout).toContain(`Examples:\n  msm-wasm ${command}`);
        flags[command] = stdout.match(/(?<=^ {2})(-\w, )?--[\w-]+/gm).join(" ");
      }
      expect(flags).toMatchSnapshot();
    },
  );

  test.for([
    ["bench --threads two", /whole number/],
    ["run --table t --points p --scalars s", /cannot be used with/],
    ...inFull(
      ["", /Usage:/],
      ["rnu", /Did you mean run/],
      ["bench --curve secp256k1", /bls12-377, bls12-381/],
      ["bench --count 2^40", /from 0 to 16777216/],
      ["bench --max-memory lots", /such as/],
      ["gen --curve bn254 --format evm --points same --scalars ./same", /two different files/],
    ),
  ])("%j is bad usage", async ([command, cause]) => {
    expect(await cli(command)).toMatchObject({ status: 2, stdout: "", stderr: expect.stringMatching(cause) });
  });
});

test("Ctrl-C ends the work and leaves no file", async () => {
  const child = start(`precompute ${source} --threads 2 --out t.table`);
  const closed = once(child, "close");
  const written = () => readdirSync(folder).filter((name) => name.startsWith("t.table"));
  await vi.waitFor(() => expect(written()).toHaveLength(1), { timeout: 60_000 });
  child.kill("SIGINT");
  const stderr = await child.stderr.toArray();
  expect([await closed, stderr, written()]).toEqual([[null, "SIGINT"], [], []]);
});

// On the main thread, so that V8 is still compiling when the pipe breaks.
test("a reader that stops early is no error, and the process ends", { repeats: full ? 20 : 0 }, async () => {
  const child = start(`convert ${source} --output evm --text --count 4096 --mode inline`);
  const closed = once(child, "close");
  child.stdout.once("data", () => child.stdout.destroy());
  expect([await child.stderr.toArray(), await closed]).toEqual([[], [0, null]]);
});

describe("the progress bar", () => {
  afterEach(() => vi.unstubAllGlobals());

  test("is drawn on a terminal, within its width, and then cleared", () => {
    const drawn = [];
    vi.stubGlobal("process", {
      ...process,
      env: {},
      stderr: { isTTY: true, columns: 41, write: (text) => drawn.push(text) },
    });
    const onProgress = progressBar("Sum");
    for (const fraction of [0.5, 0.501, 1]) onProgress(fraction);
    clearProgress();
    const lines = [`Sum [${"#".repeat(15)}${"-".repeat(15)}] 50%`, `Sum [${"#".repeat(30)}] 100`, ""];
    expect(drawn).toEqual(lines.map((line) => `\r\x1b[K${line}`));
  });
});
