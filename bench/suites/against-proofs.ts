import { circuitOf } from "../scenario/circuits.ts";
import { download } from "../scenario/host.ts";
import type { Package } from "../scenario/packages.ts";
import { proving } from "../scenario/provers.ts";
import { type Contender, race } from "../scenario/race.ts";
import { medianRatio, medianTime, type Row } from "../scenario/results.ts";
import { type Statement, semaphore, served, urlOf, witnessed } from "../scenario/statements.ts";
import { judgeFor } from "../scenario/stock.ts";
import type { Suite } from "../scenario/suite.ts";

const TABLE = "On all cores: medians";
const LEAST_GAINS: Record<string, number> = { Poseidon: 1.05, "SHA-256": 1.15 };

async function compare(
  contender: (build: Package) => Contender,
  rounds: number,
  atLeast?: number,
): Promise<Row["cells"]> {
  const { now, packed } = await race({ now: contender("ours"), packed: contender("packed") }, rounds);
  return {
    "Packed build": medianTime(packed),
    "This build": medianTime(now),
    "Speed-up": medianRatio(packed, now, { atLeast }),
  };
}

async function proofsOf(statement: Statement): Promise<(build: Package) => Contender> {
  const judge = await judgeFor(statement.zkey);
  return (build) => proving(statement, judge, {}, build);
}

/** Only the phase in which a prover checks its own proof. */
async function checksOf(statement: Statement): Promise<(build: Package) => Contender> {
  const judge = await judgeFor(statement.zkey);
  return (build) => async (defer) => {
    const phases: Record<string, number> = {};
    const onPhase = (name: string, ms: number) => Object.assign(phases, { [name]: ms });
    const trial = await proving(statement, judge, { onPhase }, build)(defer);
    return () => trial().then(() => phases.check);
  };
}

export const againstProofs: Suite = {
  summary: "Proofs against those of the packed build that --against names",
  runtimes: ["node", "chromium"],
  packages: ["snarkjs"],
  async run(bench) {
    if (!bench.settings.against) return;
    for (const [index, name] of bench.settings.circuits.entries()) {
      await bench.measure(TABLE, { Circuit: name, Timed: "prove" }, async () =>
        compare(await proofsOf(await witnessed(index)), bench.rounds(15), LEAST_GAINS[name]),
      );
    }
    await bench.measure(TABLE, { Circuit: "Semaphore", Timed: "the proof's check" }, async () =>
      compare(await checksOf(await semaphore()), bench.rounds(15), 3),
    );
    if (bench.settings.smoke) return;
    await bench.measure(TABLE, { Circuit: "RSA-2048", Timed: "fullProve" }, async () => {
      const [{ bytes: circuit, input }, { zkey }] = [await circuitOf("rsa"), await served("rsa")];
      return compare(
        await proofsOf({ zkey: await download(urlOf(zkey)), circuit, input }),
        bench.rounds(3),
        1.8,
      );
    });
  },
};
