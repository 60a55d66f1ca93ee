import type { ProverOptions } from "msm-wasm/groth16";
import type packingProbe from "../probes/packing.ts";
import type proofMemoryProbe from "../probes/proof-memory.ts";
import { askHost, inFreshRuntime, pathOnDisk } from "../scenario/host.ts";
import { proving } from "../scenario/provers.ts";
import { race } from "../scenario/race.ts";
import { figure, MIB, mebibytes, medianRatio, medianTime, type Row } from "../scenario/results.ts";
import { witnessed } from "../scenario/statements.ts";
import { judgeFor } from "../scenario/stock.ts";
import type { Suite } from "../scenario/suite.ts";

type Paths = { zkey: string; wtns: string };

/** What one proof from disk takes in a fresh process. */
async function memoryOf(
  { zkey, wtns }: Paths,
  options: ProverOptions & { maxMemory: number },
): Promise<Row["cells"]> {
  const run = await inFreshRuntime<typeof proofMemoryProbe>("proof-memory", { zkey, wtns, options });
  await (await judgeFor(zkey)).check(run.proved);
  return {
    Key: run.resident ? "resident" : "streamed",
    "Wasm memory": mebibytes(run.wasm, { atMost: options.maxMemory / MIB }),
    "Outside wasm": mebibytes(run.outside, { atMost: 64 }),
    "First proof": figure(run.ms, "ms"),
  };
}

export const proofMemory: Suite = {
  summary: "A proof within 32 MiB, against one without a limit",
  runtimes: ["node"],
  packages: ["snarkjs"],
  async run(bench) {
    for (const mode of ["shared", "sharded"] as const) {
      const labels = { Circuit: bench.settings.circuits[0], Mode: mode };
      await bench.measure("prove on two threads with a maxMemory of 32 MiB: medians", labels, async () => {
        const options = { mode, threads: 2 };
        const limit = { ...options, maxMemory: 32 * MIB };
        const memory = await memoryOf(
          { zkey: await pathOnDisk("zkey-0"), wtns: await pathOnDisk("wtns-0") },
          limit,
        );
        const statement = await witnessed(0);
        const judge = await judgeFor(statement.zkey);
        const contenders = {
          limited: proving(statement, judge, limit),
          free: proving(statement, judge, options),
        };
        const { limited, free } = await race(contenders, bench.rounds(5));
        return {
          ...memory,
          Warm: medianTime(limited),
          "Without the limit": medianTime(free),
          Ratio: medianRatio(limited, free, { atMost: 2 }),
        };
      });
    }
  },
};

export const largeKey: Suite = {
  summary: "A proof of 2^20 constraints within 512 MiB, and packing its key",
  runtimes: ["node"],
  packages: ["snarkjs"],
  async run(bench) {
    for (const size of bench.sizes([17, 20])) {
      const labels = { Constraints: `2^${size}` };
      const paths: Promise<Paths> = askHost(`/large-key?size=${size}`).then((answer) => answer.json());
      await bench.measure("prove on all cores with a maxMemory of 512 MiB", labels, async () =>
        memoryOf(await paths, { maxMemory: 512 * MIB }),
      );
      await bench.measure("Packing the key from disk to disk, and loading it", labels, async () => {
        const run = await inFreshRuntime<typeof packingProbe>("packing", await paths);
        await (await judgeFor((await paths).zkey)).check(run.proved);
        return {
          Packing: figure(run.packMs, "ms"),
          "Its peak memory": mebibytes(run.peak),
          Loading: figure(run.loadMs, "ms"),
        };
      });
    }
  },
};
